import type { TimelineSpan } from '../../model/charts';
import { groupBy, uniqueBy } from '../../model/collections';
import type { Evidence, FindingDraft, Json } from '../../model/findings';
import { during, quote, term } from '../../model/query-text';
import type { TestResult } from '../../model/tests';
import { formatCount, formatSeconds, plural } from '../../model/text';
import { toIso } from '../../model/time';
import { cite } from '../rule';
import { VERB_LABELS } from './calls/labels';
import type { Case } from './case';
import { CAUSES, withVerdict, type Cause, type Diagnosis } from './causes';
import { configOf } from './failures';
import { isCollectionDelete, isSaturated, nameOf, slowCountLimitSec } from './rows';
import { chartOf, sectionsOf } from './sections';
import { rowFacts } from './table';

const MAX_EVIDENCE = 12;
const MAX_SPANS = 40;
const MAX_LISTED = 20;

export function findingOf(
  subject: Case,
  diagnosis: Diagnosis,
  tests: readonly TestResult[],
): FindingDraft {
  const { row, thresholdSec, failures, cleanUp, identifier } = subject;
  const { causes } = diagnosis;
  const supported = withVerdict(diagnosis, 'supported');
  const unknown = withVerdict(diagnosis, 'unknown');
  const perc99 = `${formatSeconds(row.perc99Sec)}${isSaturated(row) ? ' or more' : ''}`;
  const title = `${nameOf(row)} is too slow: perc99 ${perc99}, limit ${formatSeconds(thresholdSec)}`;
  const summary = summaryOf(subject, supported);
  const failed = failures.flatMap(({ test }) => test ?? []);
  const stepsOf = (chosen: Cause[]): string[] => [
    ...new Set(chosen.map((c) => causes[c].nextStep!)),
  ];
  const earlierCase = tests.filter(
    ({ name }) => cleanUp?.test && name.startsWith(`${cleanUp.test} overall (`),
  );
  const rival = supported.length > 0 ? unknown[0] : undefined;
  const message = `${title}. ${summary}`;
  return {
    severity:
      failures.length > 0 && !(failed.length > 0 && failed.every(isTolerated))
        ? 'error'
        : 'warning',
    title,
    summary,
    identity: [row.resource, row.subresource, row.verb, row.scope],
    facts: factsOf(subject, diagnosis),
    evidence: evidenceOf(subject, diagnosis),
    confidence: confidenceOf(subject, supported, unknown),
    range: subject.range ?? subject.window,
    nextSteps: stepsOf(supported.length > 0 ? supported : unknown),
    unknowns: unknown.map(
      (cause) => `${CAUSES[cause]}: ${causes[cause].reason} ${causes[cause].nextStep}`,
    ),
    alternative: rival && `${CAUSES[rival]}, which the run cannot rule out.`,
    explains: [...new Set(failed.map(({ id }) => id))],
    involves: earlierCase.map(({ id }) => id),
    hints: identifier
      ? [{ kind: 'measurement', identifier, action: 'gather', config: configOf(failures), message }]
      : [],
    sections: sectionsOf(subject, diagnosis),
    chart: chartOf(subject),
    spans: spansOf(subject, diagnosis),
    queries: queriesOf(subject),
  };
}

function isTolerated({ status, informing }: TestResult): boolean {
  return status === 'flaky' || informing;
}

function summaryOf({ row, cleanUp }: Case, supported: Cause[]): string {
  const known =
    row.slowCount && row.count
      ? `${formatCount(row.slowCount)} of ${plural(row.count, 'call')} took over ${formatSeconds(slowCountLimitSec(row))}`
      : 'Some calls were slow';
  const whose = cleanUp?.earlier ? `the ${cleanUp.test ?? 'previous'} test’s` : 'deleted';
  switch (supported[0]) {
    case 'etcd':
      return `${known} because etcd stalled.`;
    case 'network':
      return `${known} because every round trip to etcd was delayed on its way.`;
    case 'volume': {
      const serial = supported.includes('handling')
        ? ', and the server had too few workers for so many'
        : '';
      if (!cleanUp)
        return `${known} because of the number of ${row.resource} to go through${serial}.`;
      return `${known} because the namespace controller was clearing ${row.resource} out of ${whose} namespaces${serial}.`;
    }
    case 'contention':
      return `${known} while other calls suffered too, which points to an overloaded control plane or etcd.`;
    default:
      return `${known}, and the run does not show why.`;
  }
}

function factsOf(subject: Case, { causes }: Diagnosis): Record<string, Json> {
  const { row, thresholdSec, durations, basis, detailed, cleanUp, window } = subject;
  const counted = (key: 'caller' | 'namespace'): Json =>
    [...groupBy(detailed, (call) => call[key])]
      .filter(([name]) => name !== '')
      .sort(([, a], [, b]) => b.length - a.length)
      .slice(0, MAX_LISTED)
      .map(([name, calls]) => ({ name, slowCalls: calls.length }));
  return {
    ...rowFacts(row, thresholdSec, basis === 'traces' ? undefined : durations),
    causes: Object.fromEntries(
      Object.entries(causes).map(([name, { verdict }]) => [name, verdict]),
    ),
    basis,
    callers: counted('caller'),
    namespaces: counted('namespace'),
    earlierCleanUp: detailed.length > 0 ? (cleanUp?.earlier ?? false) : null,
    earlierTest: cleanUp?.test ?? null,
    measuredFrom: toIso(window?.from),
    measuredTo: toIso(window?.to),
  };
}

function evidenceOf({ stated, detailed, cleanUp }: Case, diagnosis: Diagnosis): Evidence[] {
  const of = (verdict: 'supported' | 'ruled-out' | 'unknown'): Evidence[] =>
    withVerdict(diagnosis, verdict).flatMap((cause) => diagnosis.causes[cause].evidence);
  const slowest = detailed.slice(0, 1).map(({ record, seconds, caller, namespace }) => {
    const where = namespace ? ` in ${namespace}` : '';
    return cite(record, `The slowest call: ${formatSeconds(seconds)}${where}, by ${caller}`);
  });
  const all = [
    ...[...stated.slice(0, 1), ...slowest, ...of('supported'), ...(cleanUp?.evidence ?? [])],
    ...[...stated.slice(1), ...of('ruled-out'), ...of('unknown')],
  ];
  return uniqueBy(all, ({ file, line }) => `${line}:${file}`).slice(0, MAX_EVIDENCE);
}

function confidenceOf(
  { slow }: Case,
  supported: Cause[],
  unknown: Cause[],
): FindingDraft['confidence'] {
  if (supported.length === 0) {
    return { level: 'low', reason: 'The figures are certain, but no cause has evidence.' };
  }
  if (slow.length === 0) {
    return { level: 'low', reason: 'The slow calls themselves are not in the run.' };
  }
  if (unknown.length === 0) {
    return {
      level: 'high',
      reason: 'The slow calls are in the run, and every other cause is ruled out.',
    };
  }
  const open = plural(unknown.length, 'other cause');
  return {
    level: 'medium',
    reason: `The slow calls are in the run, but ${open} cannot be judged.`,
  };
}

function spansOf(
  { row, detailed, thresholdSec }: Case,
  { stalls, causes }: Diagnosis,
): TimelineSpan[] {
  const calls = detailed.filter(({ from }) => !Number.isNaN(from)).slice(0, MAX_SPANS);
  const stalled = causes.etcd.verdict === 'supported' ? stalls.slice(0, MAX_SPANS) : [];
  return [
    ...calls.map(({ from, to, seconds, namespace, record: { file, line } }): TimelineSpan => ({
      ...{ group: 'findings', lane: `Slow ${nameOf(row)}`, from, to, at: { file, line } },
      label: `${formatSeconds(seconds)} ${namespace}`.trim(),
      tone: seconds > thresholdSec ? 'bad' : 'warning',
    })),
    ...stalled.map(({ from, to }): TimelineSpan => ({
      ...{
        group: 'etcd',
        lane: `Stalls under ${nameOf(row)}`,
        label: 'Unrelated calls waited together',
      },
      ...{ from, to, tone: 'bad', estimated: true },
    })),
  ];
}

function queriesOf({ row, basis, range, detailed }: Case): FindingDraft['queries'] {
  if (detailed.length === 0 || !range) return [];
  if (basis !== 'audit') {
    const target = `/${row.subresource || row.resource}`.replace('//', '/');
    const line = basis === 'traces' ? '"total time:"' : 'latency=';
    return [
      {
        label: 'The server’s lines for these calls',
        query: `source:log ${line} ${quote(target)} ${during(range)}`,
      },
    ];
  }
  const verb = isCollectionDelete(row)
    ? 'deletecollection'
    : Object.keys(VERB_LABELS).find(
        (each) => VERB_LABELS[each] === row.verb.replace('APPLY', 'PATCH'),
      );
  const scope = { namespace: 'namespace:*', cluster: '-namespace:*' }[row.scope] ?? '';
  const target = row.resource
    ? `${term('resource', row.resource)} ${term('subresource', row.subresource)} ${scope}`
    : `path:${row.subresource}*`;
  const complete = 'source:audit stage:ResponseComplete';
  return [
    {
      label: 'Every call of this row',
      query: `${complete} ${term('verb', verb ?? row.verb)} ${target}`.trim(),
    },
    {
      label: 'All slow calls at the time',
      query: `${complete} -verb:watch duration:>1s ${during(range)}`,
    },
  ];
}
