import { describe, expect, it } from 'vitest';
import {
  audit,
  heartbeat,
  http,
  LATE_TEST,
  lateEvent,
  openJob,
  outcomes,
  shutdown,
} from './prow-run';

async function judge(lines, event = lateEvent(58.9), tests = undefined) {
  const logs = { 'master-0-audit.log': [...heartbeat(), ...lines] };
  return (await openJob({ events: [...shutdown(), event], logs, tests })).late;
}

describe("the test's verdict", () => {
  it('takes every branch in one job', async () => {
    const nodeless = {
      involvedObject: { kind: 'Namespace', name: 'openshift-kube-apiserver' },
      source: {},
    };
    const { all, triage } = await openJob({
      events: [
        ...[0, 1, 2, 3, 4].flatMap((n) => shutdown(`master-${n}`, n * 200)),
        ...[1, 2, 3, 4].map((n) => lateEvent(n * 200 + 58, { node: `master-${n}` })),
        lateEvent(1200, nodeless),
      ],
      logs: {
        'master-0-audit.log': heartbeat(),
        'master-1-audit-2026-03-10T09-34-00.000.log': [audit(210, 429)],
        'master-1-audit.log': [...heartbeat(200), audit(258)],
        'master-2-audit.log': [...heartbeat(400), audit(458, 429), audit(459, 503)],
        'master-3-audit.log': [...heartbeat(600), audit(658)],
        'master-3-termination.log': [http(658, 200), http(671, 429), http(672, 429)],
        'openshift-apiserver/master-4-audit.log': [audit(858, 429)],
      },
      tests: {
        [LATE_TEST]: 'fail [x.go:1]: late',
        [`${LATE_TEST} before server shutdowns for external clients`]: 'passed',
      },
    });
    expect(
      all.map(({ facts, severity }) => [
        facts.node,
        facts.testVerdict,
        facts.testReason,
        facts.clientImpact,
        severity,
      ]),
    ).toEqual([
      ['master-0', 'pass', 'no-event', 'none', 'info'],
      ['master-1', 'flake', 'rejected-gracefully', 'none', 'warning'],
      ['master-2', 'fail', 'server-error', 'harmed', 'error'],
      ['master-3', 'fail', 'no-rejection', 'none', 'error'],
      ['master-4', 'fail', 'no-audit-log', 'unknown', 'error'],
      [null, 'fail', 'no-node', 'unknown', 'error'],
    ]);
    expect(all[3].hints.map((hint) => hint.message)).toEqual([
      'Failed, but no client was harmed: 1 late request served, 2 told to retry (master-3)',
    ]);
    expect(all[3].summary).toContain("a shutdown's 429s are never audited");
    expect(all[3].evidence[0].file).toMatch(/audit-logs\.tar!.*master-3-audit\.log\.gz$/);
    expect(all[1].explains).toEqual([]);
    expect(triage.tests.map((test) => [test.status, test.findings.length]).sort()).toEqual([
      ['failed', 5],
      ['passed', 0],
    ]);
  });

  it.each([
    [-2.001, 'no-rejection'],
    [-2, 'rejected-gracefully'],
    [68, 'rejected-gracefully'],
    [68.001, 'no-rejection'],
  ])(
    "bounds the window by the event's whole second: a 429 at %d s gives %s",
    async (sec, reason) => {
      expect((await judge([audit(sec, 429)])).facts.testReason).toBe(reason);
    },
  );

  it.each([
    [audit(60, 500, { uri: '/readyz?verbose' }), 'a health probe'],
    [audit(60, 500, { user: 'system:apiserver' }), "the server's own client"],
    [audit(-1, 504), 'a request from before the shutdown'],
    [audit(30, 500), 'a request that was not late'],
  ])(
    'fails on a 5xx that harmed no late client, and says whose it was (%#)',
    async (line, whose) => {
      const { facts, summary } = await judge([audit(59), line]);
      expect(facts).toMatchObject({
        testReason: 'server-error',
        clientImpact: 'none',
        outcomes: outcomes({ served: 1 }),
      });
      expect(summary).toContain(whose);
    },
  );

  it("counts a rejected watch's two lines, though it is one request", async () => {
    const status = { reason: 'TooManyRequests', message: 'storage is (re)initializing' };
    const lines = ['ResponseStarted', 'ResponseComplete'].map((stage) =>
      audit(60, 429, { verb: 'watch', stage, status }),
    );
    const { facts, summary } = await judge(lines);
    expect(facts.testLines.tooManyRequests).toBe(2);
    expect(facts.outcomes).toEqual(outcomes({ throttled: 1 }));
    expect(summary).toContain('came from watch cache not ready');
  });

  it('takes the node from the host when the event names no server pod', async () => {
    const event = lateEvent(58, {
      involvedObject: { kind: 'Namespace', name: 'openshift-kube-apiserver' },
    });
    expect((await judge([audit(59, 429)], event)).facts).toMatchObject({
      node: 'master-0',
      testVerdict: 'flake',
    });
  });

  it("looks for a guard pod's node in vain, as the test does", async () => {
    const event = lateEvent(58, {
      involvedObject: { kind: 'Pod', name: 'kube-apiserver-guard-master-0' },
    });
    expect((await judge([audit(59, 429)], event)).facts).toMatchObject({
      node: 'master-0',
      testReason: 'no-audit-log',
    });
  });

  it('does not see an event in another namespace', async () => {
    const event = lateEvent(58, { metadata: { name: 'bootstrap', namespace: 'default' } });
    expect((await judge([audit(59)], event)).facts.testVerdict).toBe('pass');
  });

  it('explains a failure under the older rule, and says so', async () => {
    const late = await judge([audit(59, 429)], lateEvent(), { [LATE_TEST]: 'fail' });
    expect(late.severity).toBe('error');
    expect(late.alternative).toContain('older form');
  });

  it('is not linked to the test whose title merely begins the same', async () => {
    const late = await judge([audit(59)], lateEvent(), {
      [`${LATE_TEST} before server shutdowns for external clients`]: 'fail',
    });
    expect(late.explains).toEqual([]);
    expect(late.hints).toEqual([
      {
        kind: 'test-name',
        name: `[sig-api-machinery][Feature:APIServer][Late] ${LATE_TEST}`,
        message: 'Would fail, but no client was harmed: 1 late request served (master-0)',
      },
    ]);
  });
});
