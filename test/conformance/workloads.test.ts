import { describe, expect, test } from 'vitest';
import { sample, triage } from './support';

const open = (...parts: string[]) => triage(sample('workloads', ...parts));
const ofRule = (result, rule) => result.findings.filter((finding) => finding.rule === rule);
const clock = (time) => time.slice(11, 19);
const claimsOf = ({ findings }) =>
  findings
    .flatMap(({ title, summary, nextSteps, hints }) => [
      title,
      summary,
      ...nextSteps,
      ...hints.map(({ message }) => message),
    ])
    .join('\n');

describe('san-mismatch-outlasts-wait', () => {
  const name = 'san-mismatch-outlasts-wait';

  test('gives its figures', () => {
    const result = triage(
      sample('workloads', name, 'run'),
      '--source',
      sample('workloads', name, 'src'),
    );
    const [loop] = result.findings;
    expect(ofRule(result, 'crash-loop')).toEqual([loop]);
    expect(loop).toMatchObject({ severity: 'error', confidence: { level: 'medium' } });
    expect(loop.facts).toMatchObject({
      node: 'juju-4be1a7-4',
      namespace: 'kube-system',
      pod: 'fabric-controller-6c9d7b58f4-t2xkq',
      container: 'fabric-controller',
      restarts: 6,
      backoffSec: 300,
      printedBackoffsSec: [10, 20, 40, 80, 160, 300],
      exitCode: 255,
      firstCause: 'certificate',
      cause: 'api-unreachable',
      failingTest: 'test_switch_metrics',
      culpritTest: 'test_widen_service_range',
      waitSec: 240,
      shortfallSec: 87,
      suggestedWaitSec: 600,
    });
    const { firstExit, lastExit, earliestRestart } = loop.facts;
    expect([firstExit, lastExit, earliestRestart].map(clock)).toEqual([
      '14:01:23',
      '14:08:13',
      '14:13:13',
    ]);
    expect(loop.sections[0].rows.map(({ cells }) => cells[1])).toEqual([
      'unknown',
      ...Array(5).fill('certificate rejected'),
      'API unreachable',
    ]);
    expect(loop.unknowns[0]).toMatch(/first exit.*14:01:23.*log is gone/);
    expect(claimsOf(result)).not.toMatch(/test_extra_cert_names|\b(?:4|5|39) times/);

    const [restarts, certificate] = ofRule(result, 'api-outage');
    expect(restarts.facts).toMatchObject({
      node: 'juju-4be1a7-2',
      unit: 'snap.kube-apiserver.daemon.service',
    });
    expect(restarts.facts.outages.map(({ from }) => clock(from))).toEqual([
      '14:01:11',
      '14:05:02',
      '14:08:01',
    ]);
    expect(certificate.summary).toMatch(/14:01:26 to 14:04:21.*did not cover 10\.77\.8\.1/);
  });

  test.each(['artifacts.tar.gz', '.'])('%s gives the same as the unpacked run', (other) => {
    const answer = ({ findings, tests }) => ({
      findings: findings.map(({ title, summary, facts, signature, evidence }) => ({
        title,
        summary,
        facts,
        signature,
        lines: evidence.length,
      })),
      tests: tests.map(({ name, status, findings }) => ({ name, status, findings })),
    });
    expect(answer(open(name, other))).toEqual(answer(open(name, 'run')));
  });
});

test('oom-not-api blames memory, and neither the API nor the wait', () => {
  const result = open('oom-not-api', 'run');
  expect(result.findings.map(({ rule }) => rule)).toEqual(['crash-loop']);
  const [{ facts, summary }] = result.findings;
  expect(facts).toMatchObject({
    node: 'smoke-control-plane',
    namespace: 'ledger-system',
    pod: 'ledger-operator-7f6b9c4d85-m8wzr',
    container: 'manager',
    restarts: 4,
    printedBackoffsSec: [10, 20, 40, 80],
    cause: 'oom',
    firstCause: 'oom',
    exitCode: 137,
    failingTest: 'Smoke test',
    culpritTest: null,
    waitSec: 240,
    shortfallSec: null,
    suggestedWaitSec: null,
  });
  expect([facts.firstExit, facts.lastExit].map(clock)).toEqual(['09:20:31', '09:23:12']);
  expect(summary).toContain('96Mi');
  expect(claimsOf(result)).not.toMatch(/API|lease|raise the wait|back-off/);
});

test.each(['kcp-rightly-refused', 'kcp-two-wrong-refusals'])(
  '%s has no outage, lost lease or loop',
  (name) => {
    expect(
      open(name, 'run').findings.filter(({ rule }) =>
        /api-outage|lease-lost|crash-loop/.test(rule),
      ),
    ).toEqual([]);
  },
);

describe('real', () => {
  test('charmed-apiserver-restart', () => {
    const result = open('real', 'charmed-apiserver-restart');
    const [outage, ...others] = ofRule(result, 'api-outage');
    expect(others).toEqual([]);
    expect(outage.facts.outages.map(({ from, to, how }) => [clock(from), clock(to), how])).toEqual([
      ['19:15:08', '19:15:24', 'stopped'],
      ['19:15:27', '19:16:02', 'killed'],
    ]);
    const unconfigured = ofRule(result, 'restart-loop').find(({ facts }) =>
      facts.unit.includes('apiserver'),
    );
    expect(unconfigured.facts).toMatchObject({
      loopStarts: 5,
      refusedStarts: 1,
      outcome: 'recovered',
    });
    // It stays failed from the refusal until it is started again.
    const { range, evidence } = unconfigured;
    expect([range.from, evidence[0].time, range.to].map(clock)).toEqual([
      '19:02:47',
      '19:02:54',
      '19:12:26',
    ]);
    const [lost] = ofRule(result, 'lease-lost');
    expect(lost.causedBy).toEqual([outage.id]);
    expect(lost.facts.losses.map(({ unit, time }) => `${unit} ${clock(time)}`).sort()).toEqual([
      'snap.kube-controller-manager.daemon.service 19:15:19',
      'snap.kube-scheduler.daemon.service 19:15:19',
    ]);
    expect(ofRule(result, 'crash-loop')).toEqual([]);
  });

  test('velero-crash-loop', () => {
    const [loop, ...earlier] = ofRule(open('real', 'velero-crash-loop'), 'crash-loop');
    expect(loop.facts).toMatchObject({
      pod: 'velero-6996dd565b-xl44t',
      container: 'velero',
      node: 'troubleshoot-demo-002',
      restarts: 3,
      backoffSec: 40,
      exitCode: 1,
      cause: 'exited',
    });
    expect(clock(loop.facts.lastExit)).toBe('00:59:01');
    expect(loop.unknowns[0]).toMatch(/^Why it exits/);
    expect(
      earlier.map(({ severity, facts }) => [facts.pod.slice(-5), severity, facts.restarts]).sort(),
    ).toEqual([
      ['mddj2', 'warning', null],
      ['mn9ns', 'warning', null],
    ]);
  });

  test('pod-states', () => {
    const { findings } = open('real', 'pod-states');
    expect(findings.map(({ facts }) => facts)).toMatchObject([
      {
        pod: 'init-demo',
        container: 'nginx',
        restarts: 4,
        backoffSec: 80,
        cause: 'cannot-start',
        exitCode: 127,
      },
      { pod: 'init-demo2', container: 'install', restarts: 1, cause: 'cannot-start' },
      { memoryLimit: '100Mi' },
    ]);
  });

  test('a fresh cluster whose operators recovered has no error', () => {
    const result = triage(sample('kubernetes', 'must-gather-vsphere.tar.xz'));
    const outcomes = ofRule(result, 'crash-loop').map(({ facts }) => facts.outcome);
    expect(new Set(outcomes)).toEqual(new Set(['recovered']));
    expect(result.findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  });
});
