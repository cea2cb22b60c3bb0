import { describe, expect, it } from 'vitest';
import {
  audit,
  event,
  GRACEFUL,
  heartbeat,
  iso,
  klog,
  LATE_TEST,
  openJob,
  outcomes,
  shutdown,
} from './prow-run';

const explainedBy = ({ triage }, finding) =>
  triage.tests
    .filter(({ id }) => finding.explains.includes(id))
    .map(({ status }) => status)
    .sort();

describe('ungraceful-termination', () => {
  const message =
    'Previous pod kube-apiserver-master-0 started at 2026-03-10 09:20:00.45 +0000 UTC did not terminate gracefully';
  const complaint = event(100, 'NonGracefulTermination', { message });

  it('joins the event and the log line, and explains both tests', async () => {
    const job = await openJob({
      events: [shutdown()[0], complaint],
      logs: { 'master-0-termination.log': [klog(99, message)] },
      tests: {
        'kubelet terminates kube-apiserver gracefully': 'flaky',
        'kubelet terminates kube-apiserver gracefully extended': 'fail',
      },
    });
    const found = job.of('ungraceful-termination');
    expect(found).toMatchObject([
      { severity: 'error', facts: { node: 'master-0', ending: 'cut-short', lastPhase: 'started' } },
    ]);
    expect(explainedBy(job, found[0])).toEqual(['failed', 'flaky']);
  });

  it.each([
    [0, 'finished'],
    [-900, 'no-shutdown-seen'],
  ])('takes a whole shutdown at %d s as %s', async (start, ending) => {
    const job = await openJob({ events: [...shutdown('master-0', start), complaint] });
    expect(job.of('ungraceful-termination')).toMatchObject([
      { severity: 'warning', facts: { ending } },
    ]);
  });

  it('ignores output that only quotes the words', async () => {
    const job = await openJob({
      files: { 'e2e.log': klog(0, 'grep "Previous pod .* did not terminate gracefully"') },
    });
    expect(job.of('ungraceful-termination')).toEqual([]);
  });
});

describe('termination-timeout', () => {
  it('says how far the shutdown had got', async () => {
    const timeout = event(133, 'GracefulTerminationTimeout', {
      message: 'kube-apiserver did not terminate within 2m15s',
    });
    const job = await openJob({
      events: [...shutdown().slice(0, 3), timeout],
      tests: { 'kube-apiserver terminates within graceful termination period': 'flaky' },
    });
    const [found] = job.of('termination-timeout');
    expect(found).toMatchObject({
      severity: 'warning',
      facts: { deadlineSec: 135, lastPhase: 'rejecting' },
    });
    expect(found.hints[0].message).toBe(
      'kube-apiserver on master-0 did not terminate within 135 s: it was last seen waiting for requests in flight',
    );
  });

  it('is silent on a shutdown that finished', async () => {
    expect((await openJob({ events: shutdown() })).of('termination-timeout')).toEqual([]);
  });
});

describe('early-requests', () => {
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
});

describe('audited-late-requests', () => {
  const title = `${LATE_TEST} before server shutdowns for external clients`;
  const listing = (...ids) =>
    `The following requests arrived when apiserver was gracefully shutting down:\n${ids.join('\n')}\nmore details in audit log`;
  const logs = {
    'master-0-audit-2026-03-10T09-31-01.000.log': [
      audit(59),
      audit(60, 200, { annotations: GRACEFUL }),
    ],
    'master-0-audit.log': [...heartbeat(), audit(62, 200, { annotations: GRACEFUL })],
  };
  const open = (result) => openJob({ events: shutdown(), logs, tests: { [title]: result } });

  it('resolves audit IDs to their lines, in rotated files too', async () => {
    const job = await open(listing('id-60', 'id-62'));
    const [found] = job.of('audited-late-requests');
    expect(found.evidence[0]).toMatchObject({
      file: expect.stringContaining('09-31-01.000.log'),
      line: 2,
    });
    expect(found).toMatchObject({ severity: 'error', causedBy: [job.late.id] });
    expect(found.hints[0].message).toBe(
      'Failed, but no client was harmed: 2 late requests served (master-0)',
    );
  });

  it('says which IDs the run does not hold', async () => {
    const [found] = (await open(listing('id-59', 'id-404'))).of('audited-late-requests');
    expect(found.facts).toMatchObject({
      resolved: 1,
      unresolved: 1,
      outcomes: outcomes({ served: 1, unknown: 1 }),
    });
    expect(found.hints[0].message).not.toContain('no client was harmed');
  });

  it('is silent when the test passed', async () => {
    expect((await open('passed')).of('audited-late-requests')).toEqual([]);
  });
});
