import path from 'node:path';
import { describe, expect, it } from 'vitest';
import {
  audit,
  GRACEFUL,
  heartbeat,
  http,
  interval,
  iso,
  klog,
  LATE_TEST,
  lateEvent,
  lateWarning,
  openJob,
  outcomes,
  shutdown,
  signal,
} from '../../support/prow-run';
import { openPath } from '../../support/run';

async function lateOf(lines, termination = [], more = {}) {
  const logs = {
    'master-0-audit.log': [...heartbeat(), ...lines],
    'master-0-termination.log': termination,
  };
  return (await openJob({ events: shutdown(), logs, ...more })).late;
}

describe('what happened to late requests', () => {
  it('begins at 80% of the delay and ends when the listener closes', async () => {
    const late = await lateOf([audit(55.999), audit(56), audit(69.9), audit(75.5)]);
    expect(late.facts.outcomes).toEqual(outcomes({ served: 2 }));
    expect(late.severity).toBe('info');
  });

  it("leaves out probes and the server's own client, but not a loopback address", async () => {
    const lines = [
      audit(60, 500, { uri: '/readyz' }),
      audit(61, 500, { uri: '/livez/etcd' }),
      audit(62, 200, { ip: '::1' }),
    ];
    const late = await lateOf(lines, [
      http(71, 500, { uri: '/readyz' }),
      http(72, 200, { agent: 'kube-apiserver/v1' }),
    ]);
    expect(late.facts).toMatchObject({ outcomes: outcomes({ served: 1 }), clientImpact: 'none' });
  });

  it('lets the annotation decide among audited requests', async () => {
    const lines = [
      audit(55, 200, { annotations: GRACEFUL }),
      audit(60, 500),
      audit(61, 200, {
        annotations: { 'openshift.io/during-graceful': 'loopback=true,,readyz=false' },
      }),
      audit(62, 200, {
        annotations: {
          'apiserver.k8s.io/shutdown': 'elapsed=1m2s late=true self=false loopback=false',
        },
      }),
      audit(30, 200, {
        annotations: {
          'apiserver.k8s.io/shutdown': 'elapsed=30s late=false self=false loopback=false',
        },
      }),
    ];
    const late = await lateOf(lines, [http(60, 500), http(71, 429)]);
    expect(late.facts.outcomes).toEqual(outcomes({ served: 2, rejected: 1 }));
  });

  it('counts a request once, however many lines and copies tell of it', async () => {
    const termination = [lateWarning(60), http(60, 200), http(71, 429)];
    const podLog = termination
      .map((line) => `${iso(0).slice(0, 11)}${line.slice(6, 21)}Z ${line}\n`)
      .join('');
    const files = {
      'pods/openshift-kube-apiserver_kube-apiserver-master-0_kube-apiserver_previous.log': podLog,
    };
    const late = await lateOf(
      [audit(60, 200, { stage: 'RequestReceived', responseStatus: undefined }), audit(60)],
      termination,
      { files },
    );
    expect(late.facts.outcomes).toEqual(outcomes({ served: 1, rejected: 1 }));
  });

  it('keeps apart requests that reuse an audit ID', async () => {
    const same = { id: 'same' };
    const late = await lateOf(
      [audit(69, 200, same), audit(69.9, 200, same)],
      [http(69, 200, same), http(69.9, 200, same), http(70.2, 429, same)],
    );
    expect(late.facts.outcomes).toEqual(outcomes({ served: 2, rejected: 1 }));
  });

  it('tells the kinds of 429 apart', async () => {
    const refused = (message) => ({ status: { reason: 'TooManyRequests', message } });
    const lines = [
      audit(60, 429),
      audit(61, 429, refused('storage is (re)initializing')),
      audit(62, 429, refused('Too large resource version: 9')),
      audit(63, 429, {
        ...refused('Cannot evict pod'),
        objectRef: { resource: 'pods', subresource: 'eviction' },
      }),
    ];
    const { facts } = await lateOf(lines, [
      http(60, 429, { apf: true }),
      http(64, 429, { apf: true }),
      http(71, 429),
    ]);
    expect(facts.outcomes).toEqual(outcomes({ throttled: 5, rejected: 1 }));
    expect(facts.kindsOf429).toEqual({
      'priority and fairness': 2,
      'watch cache not ready': 1,
      'watch cache behind': 1,
      'disruption budget': 1,
      shutdown: 1,
    });
  });

  it('groups by client and address, busiest first', async () => {
    const lines = [
      audit(60),
      audit(61, 200, { ip: '10.0.0.2' }),
      audit(62, 200, { ip: '10.0.0.2' }),
      audit(63, 200, { agent: 'dns/2' }),
    ];
    const { facts } = await lateOf(lines);
    expect(facts.clients.map((c) => [c.client, c.address, c.outcomes.served])).toEqual([
      ['web', '10.0.0.2', 2],
      ['web', '10.0.0.9', 1],
      ['dns', '10.0.0.9', 1],
    ]);
  });

  it('does not know what a request got that was only warned of', async () => {
    const late = await lateOf([], [lateWarning(60, '/apis')]);
    expect(late.facts).toMatchObject({
      outcomes: outcomes({ unknown: 1 }),
      clientImpact: 'unknown',
      logsCoverSpan: true,
    });
    expect(late.unknowns[0]).toContain('the logs cover the span');
  });

  it.each([
    ['ends before', [audit(10), audit(20)]],
    ['begins after', [audit(5, 200, { verb: 'watch' }), audit(120)]],
    ['is cut inside', [audit(50), audit(62), audit(63).slice(0, 90)]],
    ['is busy and stops inside', Array.from({ length: 140 }, (_, n) => audit(50 + n / 10))],
    ['is busy and begins inside', Array.from({ length: 70 }, (_, n) => audit(63 + n / 10))],
  ])('does not know the impact when the audit log %s the span', async (_, lines) => {
    const { late } = await openJob({ events: shutdown(), logs: { 'master-0-audit.log': lines } });
    expect(late.facts).toMatchObject({ clientImpact: 'unknown', logsCoverSpan: false });
    expect(late.unknowns[0]).toContain('master-0-audit*.log');
  });

  it('goes by the clock for a request with no audit line, even where others are annotated', async () => {
    const lines = [audit(60, 200, { annotations: GRACEFUL })];
    const late = await lateOf(lines, [http(60, 200), http(65, 500, { uri: '/apis' })]);
    expect(late.facts).toMatchObject({
      outcomes: outcomes({ served: 1, serverError: 1 }),
      clientImpact: 'harmed',
    });
  });

  it.each([
    (code) => `GET /api/v1/pods: (1ms) ${code} [web/1 (linux/amd64) 10.0.0.9:4100]`,
    (code) => `GET /api/v1/pods: (1ms) ${code} [[web/1] 10.0.0.9:4100]`,
    (code) =>
      `verb="GET" URI="/api/v1/pods" latency=1ms resp=${code} UserAgent="web/1" srcIP="10.0.0.9:4100":`,
    (code) =>
      `"HTTP" verb="GET" URI="/api/v1/pods" latency="1ms" userAgent="web/1" srcIP="10.0.0.9:4100" resp=${code}`,
  ])('joins old HTTP lines, which have no audit ID (%#)', async (text) => {
    const line = (sec, code) => klog(sec, text(code)).replace('server.go', 'httplog.go');
    const { facts } = await lateOf(
      [audit(60)],
      [line(60.001, 200), line(60.5, 200), line(71, 429)],
    );
    expect(facts.clients).toEqual([
      { client: 'web', address: '10.0.0.9', outcomes: outcomes({ served: 2, rejected: 1 }) },
    ]);
  });

  it.each([
    [69.8, 'unknown'],
    [60, 'none'],
  ])('with no retry phase, a last request at %d s leaves the impact %s', async (sec, impact) => {
    const log = [
      signal(0, 'ShutdownInitiated'),
      http(50, 200),
      http(sec, 200),
      signal(70, 'AfterShutdownDelayDuration'),
      signal(70.001, 'HTTPServerStoppedListening'),
      signal(74, 'InFlightRequestsDrained'),
    ];
    const { late } = await openJob({ files: { 'kube-apiserver.log': `${log.join('\n')}\n` } });
    expect(late.facts).toMatchObject({ outcomes: outcomes({ served: 1 }), clientImpact: impact });
  });

  it('never calls clients unharmed that kept sending until the listener closed', async () => {
    const refused = (sec, uri) => klog(sec, `Get "https://10.0.0.1${uri}": connection refused\n`);
    const client = [
      refused(75.2, '/api/v1/pods'),
      refused(75.4, '/api/v1/pods'),
      refused(75.5, '/metrics'),
    ];
    const termination = [http(60, 200), http(74.9, 429)];
    const unseen = await lateOf([audit(60)], termination);
    expect(unseen.hints[0].message).toContain('clients may have been refused');
    const late = await lateOf([audit(60)], termination, { files: { 'web.log': client.join('') } });
    expect(late.hints[0].message).toContain('clients were refused once it had closed');
    expect(late.summary).toContain('clients then logged 2 refused connections');
    expect(late.unknowns).toEqual([]);
  });

  it('says that a flake hides harm that came after the window', async () => {
    const events = [...shutdown(), lateEvent()];
    const late = await lateOf([audit(60, 429), audit(69, 500)], [], { events });
    expect(late.facts).toMatchObject({ testVerdict: 'flake', clientImpact: 'harmed' });
    expect(late.summary).toContain('misses the real harm');
  });

  it('says so when the report has a pass and the rule a failure', async () => {
    const more = { events: [...shutdown(), lateEvent()], tests: { [LATE_TEST]: 'passed' } };
    const late = await lateOf([audit(60)], [], more);
    expect(late.severity).toBe('warning');
    expect(late.facts).toMatchObject({ testVerdict: 'pass', testReason: 'reported' });
    expect(late.summary).toMatch(/^The test passed/);
  });

  it("does not read another node's logs", async () => {
    const logs = {
      'master-1-audit.log': [...heartbeat(), audit(60, 500)],
      'master-1-termination.log': [http(71, 429)],
    };
    const { late } = await openJob({ events: shutdown(), logs });
    expect(late.facts).toMatchObject({ outcomes: outcomes({}), clientImpact: 'unknown' });
  });

  it.each([
    ['kube-api-new-connections', 76, 'dial tcp: connect: connection refused', 'harmed'],
    ['kube-api-new-connections', 20, 'dial tcp: connect: connection refused', 'none'],
    ['kube-api-new-connections', 76, 'dial tcp: lookup api: i/o timeout', 'none'],
    ['kube-api-http1-localhost-new-connections', 76, 'connection refused', 'none'],
    ['ingress-to-console-new-connections', 76, 'connection reset by peer', 'none'],
  ])('takes an outage of %s at %d s (%s) as %s', async (backend, sec, text, impact) => {
    const intervals = [
      interval(sec, sec + 2, 'DisruptionBegan', { 'backend-disruption-name': backend }, text),
    ];
    expect((await lateOf([audit(60)], [], { intervals })).facts.clientImpact).toBe(impact);
  });

  it('lists watch failures and other shutdowns in the minute before the event', async () => {
    const failures = [-3, 10, 50, 59].map(
      (sec) => `${klog(sec, 'Failed to watch *v1.EndpointSlice: EOF')}\n`,
    );
    const { all } = await openJob({
      events: [
        ...shutdown('master-2', -300),
        ...shutdown('master-1', -60),
        ...shutdown(),
        lateEvent(),
      ],
      files: { 'pods/ovn_ovnkube-node-x_controller.log': failures.join('') },
    });
    expect(
      all[2].sections
        .find(({ title }) => title.startsWith('In the minute'))
        .rows.map(({ cells }) => cells.slice(0, 2)),
    ).toEqual([
      ['Another shutdown', 'kube-apiserver on master-1'],
      ['2 watch failures', 'ovnkube-node-x (controller)'],
    ]);
  });

  it('draws a sample of many requests and counts them all', async () => {
    const late = await lateOf(Array.from({ length: 500 }, (_, n) => audit(57 + n / 50)));
    expect(late.chart.lanes[1].label).toBe('Served (60 of 500)');
    expect(late.chart.lanes[1].spans).toHaveLength(60);
  });

  it("tells the sample run's story, with queries that list its requests", async () => {
    const { triage, run } = await openPath(
      path.join(import.meta.dirname, '../../../media/sample/run/artifacts/shutdowns'),
    );
    const [late] = triage.findings;
    expect(late.hints[0].message).toBe(
      'Failed, but no client was harmed: 13 late requests served, 23 told to retry (master-1)',
    );
    const totals = {};
    for (const { label, query } of late.queries)
      totals[label] = (await run.records({ query, offset: 0, limit: 1 })).total;
    expect(totals).toMatchObject({
      'Requests told to retry': 23,
      'Watch failures in the minute before': 18,
      'Audited requests in the late span': 15,
    });
  });
});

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
      ['failed', 4],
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

  it.each([
    ['requests far too late in termination process', 429, 'fail', 'any-event', 'error'],
    ['requests far too late in termination process', 200, 'fail', 'any-event', 'error'],
    ['words that it has never used', 429, 'fail', 'reported', 'error'],
    ['flaky', 200, 'flake', 'reported', 'warning'],
  ])(
    'follows a report of "%s" beside a %d',
    async (report, code, testVerdict, testReason, severity) => {
      const late = await judge([audit(59, code)], lateEvent(), { [LATE_TEST]: report });
      expect(late).toMatchObject({
        severity,
        explains: { length: 1 },
        facts: { testVerdict, testReason },
      });
      expect(late.summary).not.toMatch(/flakes|finds no 429|would/);
      expect(late.chart.bands).toEqual([]);
    },
  );

  it('claims no pass for a test that failed on an event that the run lacks', async () => {
    const late = await lateOf([audit(60)], [], { tests: { [LATE_TEST]: 'fail' } });
    expect(late).toMatchObject({ explains: [], facts: { testVerdict: null } });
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
