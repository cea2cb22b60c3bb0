import { describe, expect, it } from 'vitest';
import { openFiles } from '../../support/run';
import {
  audit,
  event,
  heartbeat,
  http,
  interval,
  iso,
  klog,
  lateEvent,
  openJob,
  outcomes,
  shutdown,
  signal,
} from '../../support/prow-run';

const ends = (all) => all.map(({ facts }) => [facts.startedAt, facts.listenerClosedAt]);
const marks = [
  signal(0.25, 'ShutdownInitiated'),
  signal(70.25, 'AfterShutdownDelayDuration'),
  signal(75.25, 'HTTPServerStoppedListening'),
];
const pod = {
  namespace: 'openshift-kube-apiserver',
  pod: 'kube-apiserver-master-0',
  node: 'master-0',
};

describe("pairing a shutdown's phases", () => {
  it('dates old events with null timestamps by their names', async () => {
    const message = 'The minimal shutdown duration of 3m30s finished';
    const old = { lastTimestamp: null };
    const events = [
      event(210.5, 'TerminationMinimalShutdownDurationFinished', { ...old, message }),
      event(0.5, 'TerminationStart', old),
      event(210.6, 'TerminationStoppedServing', old),
    ];
    const { all } = await openJob({ events });
    expect(ends(all)).toEqual([[iso(0.5), iso(210.6)]]);
    expect(all[0].facts).toMatchObject({ delaySec: 210, lateFrom: iso(168.5) });
  });

  it('keeps apart restarts of one pod when an end and the next start are both lost', async () => {
    const events = [
      shutdown()[0],
      ...shutdown('master-0', 200).slice(1),
      ...shutdown('master-0', 400),
    ];
    const { all } = await openJob({ events });
    expect(ends(all)).toEqual([
      [iso(0), null],
      [null, iso(275)],
      [iso(400), iso(475)],
    ]);
    expect(all[1].facts.lateFrom).toBe(iso(256));
  });

  it('follows the link between events where a build has one', async () => {
    const events = [
      event(0, 'ShutdownInitiated'),
      event(75, 'HTTPServerStoppedListening', { related: { uid: 'another-start' } }),
    ];
    expect(ends((await openJob({ events })).all)).toEqual([
      [iso(0), null],
      [null, iso(75)],
    ]);
  });

  it('makes one shutdown of events, their copies, log marks and intervals', async () => {
    const node = 'ip-10-0-1-7.ec2.internal';
    const keys = { ...pod, pod: `kube-apiserver-${node}`, node };
    const byHost = { involvedObject: { kind: 'Namespace', name: 'openshift-kube-apiserver' } };
    const { all } = await openJob({
      events: [...shutdown(node), lateEvent(58, { node, ...byHost })],
      logs: {
        [`${node}-termination.log`]: marks,
        [`${node}-audit.log`]: [...heartbeat(), audit(60)],
      },
      intervals: [
        interval(0, 77, 'GracefulAPIServerShutdown', keys),
        interval(0, 0, 'ShutdownInitiated', keys),
        interval(58, 58, 'LateConnections', keys),
      ],
      files: {
        'must-gather/events.json': JSON.stringify({ kind: 'EventList', items: shutdown(node) }),
        'kube-apiserver.log': marks.join('\n'),
      },
    });
    expect(ends(all)).toEqual([[iso(0.25), iso(75.25)]]);
    expect(all[0].facts).toMatchObject({
      node,
      lateEventAt: iso(58),
      outcomes: outcomes({ served: 1 }),
    });
  });

  it("reads origin's intervals alone, but not the start that it makes up", async () => {
    const intervals = [
      interval(-1500, -100, 'GracefulAPIServerShutdown', pod),
      interval(0, 77, 'GracefulShutdownWindow', pod),
      interval(300, null, 'IncompleteAPIServerShutdown', pod),
    ];
    const { all } = await openJob({ intervals });
    expect(all.map(({ facts }) => [facts.startedAt, facts.finishedAt])).toEqual([
      [null, iso(-100)],
      [iso(0), iso(77)],
      [iso(300), null],
    ]);
  });

  it.each([
    ['e2e-aws', 129],
    ['e2e-gcp', 95],
    ['e2e-azure', 70],
  ])("falls back to the platform's delay in %s", async (job, delaySec) => {
    const { late } = await openJob({ job, events: [event(0, 'ShutdownInitiated')] });
    expect(late.facts).toMatchObject({ delaySec, delaySource: 'platform' });
  });

  it('has no delay on a single node', async () => {
    const status = { platform: 'AWS', controlPlaneTopology: 'SingleReplica' };
    const cluster = JSON.stringify({
      apiVersion: 'config.openshift.io/v1',
      kind: 'Infrastructure',
      metadata: { name: 'cluster' },
      status,
    });
    const { late } = await openJob({
      events: [event(0, 'ShutdownInitiated')],
      files: { 'cluster.json': cluster },
    });
    expect(late.facts.delaySec).toBe(0);
  });

  it('reports a LateConnections event that has no shutdown', async () => {
    const { all } = await openJob({
      events: [lateEvent(58)],
      logs: { 'master-0-audit.log': [...heartbeat(), audit(40), audit(58.2)] },
    });
    expect(all).toHaveLength(1);
    expect(all[0].facts).toMatchObject({
      startedAt: null,
      testReason: 'no-rejection',
      outcomes: outcomes({ served: 1 }),
    });
  });

  it("works from plain Kubernetes' log alone, with the delay from its flag", async () => {
    const lines = [
      klog(-9, 'FLAG: --shutdown-delay-duration="20s"'),
      signal(0, 'ShutdownInitiated'),
      http(15, 200),
      http(17, 200),
      http(21, 429),
    ];
    const { triage } = await openFiles({ 'server.txt': lines.join('\n') });
    expect(triage.findings.map(({ facts }) => facts)).toMatchObject([
      {
        node: null,
        delaySec: 20,
        delaySource: 'flag',
        outcomes: outcomes({ served: 1, rejected: 1 }),
      },
    ]);
  });

  it('ignores other programs that log the same marks', async () => {
    const names = [
      'openshift-kube-apiserver_kube-apiserver-master-0_kube-apiserver-check-endpoints',
      'openshift-kube-apiserver_kube-apiserver-guard-master-0_guard',
      'openshift-kube-apiserver-operator_kube-apiserver-operator-5d9c7-x2x8v_kube-apiserver-operator',
    ];
    const files = Object.fromEntries(
      names.map((name) => [`pods/${name}.log`, `${marks.join('\n')}\n${name}\n`]),
    );
    const { all } = await openJob({ files: { ...files, 'metrics-server.log': marks.join('\n') } });
    expect(all).toEqual([]);
  });
});
