import { expect, it } from 'vitest';
import { event, openJob, shutdown } from '../../support/prow-run';

it("lists an aggregated server's uneventful shutdowns in one finding", async () => {
  const namespace = 'openshift-apiserver';
  const events = ['apiserver-a', 'apiserver-b'].map((name, n) =>
    event(100 * n, 'TerminationStart', {
      metadata: { name: `${name}.1`, namespace },
      involvedObject: { kind: 'Pod', name, namespace },
    }),
  );
  const { all, of } = await openJob({ events });
  expect(all).toEqual([]);
  expect(of('aggregated-shutdowns')).toMatchObject([
    { severity: 'info', title: 'openshift-apiserver shut down 2 times', spans: { length: 2 } },
  ]);
});

it("leaves kube-apiserver's own shutdowns alone", async () => {
  expect((await openJob({ events: shutdown() })).of('aggregated-shutdowns')).toEqual([]);
});
