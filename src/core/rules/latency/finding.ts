import { groupBy, uniqueBy } from '../../model/collections';
import type { Evidence, FindingDraft, Json } from '../../model/findings';
import type { TestResult } from '../../model/tests';
import { formatSeconds, plural } from '../../model/text';
import { toIso } from '../../model/time';
import { cite } from '../unported';
import type { Case } from './case';
import { CAUSES, withVerdict, type Cause, type Diagnosis } from './causes';
import { chartOf, spansOf } from './chart';
import { configOf } from './failures';
import { queriesOf } from './queries';
import { isSaturated, nameOf } from './rows';
import { sectionsOf } from './sections';
import { summaryOf } from './summary';
import { rowFacts } from './table';

const MAX_EVIDENCE = 12;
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
      ? [
          {
            kind: 'measurement',
            identifier,
            action: 'gather',
            config: configOf(failures),
            message: title,
          },
        ]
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
    ...stated.slice(0, 1),
    ...slowest,
    ...of('supported'),
    ...(cleanUp?.evidence ?? []),
    ...stated.slice(1),
    ...of('ruled-out'),
    ...of('unknown'),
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
