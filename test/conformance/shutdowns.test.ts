import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { sample, triage } from './support';

const ofRule = (findings, rule) => findings.filter((finding) => finding.rule === rule);

describe('recorded shutdowns', () => {
  it('gives what the clients of shutdown-recording saw', () => {
    const found = ofRule(triage(sample('kubernetes/shutdown-recording')).findings, 'late-requests');
    expect(found).toMatchObject([
      {
        severity: 'info',
        facts: {
          startedAt: '2026-12-25T05:17:37.548Z',
          lateFrom: '2026-12-25T05:17:53.548Z',
          listenerClosedAt: '2026-12-25T05:18:03.605Z',
          testVerdict: 'pass',
          clientImpact: 'none',
          // 13 polls and the slow POST.
          outcomes: { served: 14, throttled: 0, serverError: 0, rejected: 23, unknown: 0 },
        },
      },
    ]);
    expect(found[0].facts.clients[0]).toMatchObject({
      client: 'sampler',
      outcomes: { served: 13 },
    });
  });

  it.each([
    ['shutdown-retry-after', 111, 'none'],
    // Its clients were refused, which no log of the server shows.
    ['shutdown-plain', 0, 'unknown'],
  ])('%s has %d rejected, and no /readyz 500 as harm', (name, rejected, impact) => {
    const [found, ...others] = ofRule(triage(sample('apiserver', name)).findings, 'late-requests');
    const log = gunzipSync(readFileSync(sample('apiserver', name, 'client.jsonl.gz'))).toString();
    const calls = log
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const late = calls.filter(
      (call) => call.start >= found.facts.lateFrom && call.tag !== 'readyz',
    );
    expect(others).toEqual([]);
    expect(late.filter((call) => call.status === 429)).toHaveLength(rejected);
    expect(found.facts.outcomes).toMatchObject({
      rejected,
      serverError: 0,
      throttled: 0,
      unknown: 0,
    });
    // A request sent just before the mark can arrive after it.
    const served = late.filter((call) => call.status >= 200 && call.status < 300).length;
    expect(found.facts.outcomes.served - served).toBeOneOf([0, 1]);
    expect(found.facts.clientImpact).toBe(impact);
    const refused = calls.filter((call) => call.error === 'ECONNREFUSED').length;
    expect(found.facts.refusedAfterClose).toBe(refused);
    expect(found.summary).toContain(`clients then logged ${refused} refused connections`);
  });
});

describe('real must-gathers', () => {
  it.each([
    ['must-gather/aws', { whole: 3, unfinished: 1, delaySec: 210, early: 0, ungraceful: 0 }],
    ['must-gather/metal', { whole: 4, unfinished: 1, delaySec: 70, early: 8, ungraceful: 0 }],
    ['must-gather/vsphere', { whole: 6, unfinished: 0, delaySec: 70, early: 0, ungraceful: 1 }],
    [
      'events/events-k8s-io-v1-metal.json',
      { whole: 4, unfinished: 0, delaySec: 70, early: 0, ungraceful: 0 },
    ],
  ])('%s lists its shutdowns, with no error', (name, expected) => {
    const { findings } = triage(sample('kubernetes', name));
    const all = ofRule(findings, 'late-requests');
    const facts = all
      .map((finding) => finding.facts)
      .filter(({ server }) => server === 'kube-apiserver');
    expect({
      whole: facts.filter((one) => one.listenerClosedAt).length,
      unfinished: facts.filter((one) => !one.listenerClosedAt).length,
      delaySec: facts[0].delaySec,
      early: ofRule(findings, 'early-requests').reduce((sum, { facts }) => sum + facts.requests, 0),
      ungraceful: ofRule(findings, 'ungraceful-termination').length,
    }).toEqual(expected);
    expect(new Set(all.map(({ severity, facts }) => `${severity} ${facts.clientImpact}`))).toEqual(
      new Set(['info unknown']),
    );
    expect(findings.filter((finding) => finding.severity === 'error')).toEqual([]);
  });

  it('finds the same shutdowns in the whole vSphere archive', () => {
    const { findings } = triage(sample('kubernetes/must-gather-vsphere.tar.xz'));
    const closed = ofRule(findings, 'late-requests').filter(
      ({ facts }) => facts.server === 'kube-apiserver' && facts.listenerClosedAt,
    );
    expect(closed).toHaveLength(6);
    expect(findings.filter((finding) => finding.severity === 'error')).toEqual([]);
  });
});
