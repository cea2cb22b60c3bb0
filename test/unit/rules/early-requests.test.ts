import { expect, it } from 'vitest';
import { audit, event, iso, klog, openJob, outcomes } from '../../support/prow-run';

const early = (sec) =>
  klog(
    sec,
    'Request to "/api/v1/pods" (source IP 10.0.0.9:4100, user agent "web/1") before server is ready, possibly a sign for a broken load balancer setup.',
  );
const unready = (loopback) => ({
  annotations: { 'openshift.io/unready': `loopback=${loopback},,readyz=false` },
});

it('counts each request once, for each start', async () => {
  const message =
    'The kube-apiserver received requests (e.g. from "10.0.0.9:4100", user agent "web/1", accessing /api/v1/pods) before it was ready';
  const job = await openJob({
    events: [event(100, 'NonReadyRequests', { message })],
    logs: {
      'master-0-audit.log': [audit(100, 200, unready(false))],
      'master-0-startup.log': [early(100), early(101), early(900)],
    },
    tests: { "API LBs follow /readyz of kube-apiserver and don't send request early": 'fail' },
  });
  expect(job.of('early-requests')).toMatchObject([
    {
      severity: 'error',
      facts: { eventAt: iso(100), outcomes: outcomes({ served: 1, unknown: 1 }) },
    },
    { severity: 'info', explains: [], facts: { eventAt: null, requests: 1 } },
  ]);
});

it('ignores loopback clients', async () => {
  const line = klog(
    100,
    'Loopback request to "/api/v1/pods" (user agent "web/1") before server is ready. This client probably does not watch /readyz',
  );
  const job = await openJob({
    logs: {
      'master-0-audit.log': [audit(100, 200, unready(true))],
      'master-0-startup.log': [line],
    },
  });
  expect(job.of('early-requests')).toEqual([]);
});
