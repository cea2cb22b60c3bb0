import { isSaturated, rowName } from '../../cluster/api-calls';
import { kubeApiServer, serverSubject } from '../../cluster/api-servers';
import { rowFacts } from '../../cluster/measurements';
import { cite } from '../../model/cite';
import { groupBy } from '../../model/collections';
import type { Fault, Symptom } from '../../model/faults';
import type { Evidence, Json } from '../../model/findings';
import { escapeRegExp, formatSeconds, plural } from '../../model/text';
import { toIso } from '../../model/time';
import type { Store } from '../../store/store';
import { markMeasurement } from '../shared/measurements';
import { CAUSES, withVerdict, type LatencyCause, type Diagnosis } from './causes';
import { chartDurations, timelineSpans } from './chart';
import { listQueries } from './queries';
import { tabulateRow } from './sections';
import type { SlowRow } from './slow-row';
import { writeSummary } from './summary';

const MAX_LISTED = 20;

export async function describeRow(
  store: Store,
  slowRow: SlowRow,
  diagnosis: Diagnosis,
): Promise<Fault> {
  const { row, thresholdSec, failures, identifier, cleanUp } = slowRow;
  const { causes } = diagnosis;
  const supported = withVerdict(diagnosis, 'supported');
  const unknown = withVerdict(diagnosis, 'unknown');
  const perc99 = `${formatSeconds(row.perc99Sec)}${isSaturated(row) ? ' or more' : ''}`;
  const title = `${rowName(row)} is too slow: perc99 ${perc99}, limit ${formatSeconds(thresholdSec)}`;
  const evidence = citeRow(slowRow, diagnosis);
  const rival = supported.length > 0 ? unknown[0] : undefined;
  return {
    title,
    summary: writeSummary(slowRow, supported),
    identity: [row.resource, row.subresource, row.verb, row.scope],
    facts: listFacts(slowRow, diagnosis),
    evidence,
    nextSteps: [
      ...new Set(
        (supported.length > 0 ? supported : unknown).map((each) => causes[each].nextStep!),
      ),
    ],
    subjects: [serverSubject(kubeApiServer(store, evidence))],
    range: slowRow.range ?? slowRow.window,
    ending: failures.length > 0 ? 'lasted' : 'unknown',
    explains: 'by-symptom',
    symptoms: [measuredSymptom(slowRow)],
    triggers: cleanUp?.loadTest
      ? [{ did: 'left namespaces that were still being emptied', loadTest: cleanUp.loadTest }]
      : [],
    certainty: rateCertainty(slowRow, supported, unknown),
    unknowns: unknown.map(
      (each) => `${CAUSES[each]}: ${causes[each].reason} ${causes[each].nextStep}`,
    ),
    alternative: rival && `${CAUSES[rival]}, which the run cannot rule out.`,
    hints: identifier ? [markMeasurement(identifier, failures, title)] : [],
    sections: tabulateRow(slowRow, diagnosis),
    chart: chartDurations(slowRow),
    spans: timelineSpans(slowRow, diagnosis),
    queries: await listQueries(store, slowRow),
  };
}

/** Old releases object without naming the row. */
function measuredSymptom({ row, failures }: SlowRow): Symptom {
  const { resource, subresource, verb, scope } = row;
  const isUnnamed = failures.length > 0 && failures.every(({ rows }) => rows.length === 0);
  const labels = `Resource:${escapeRegExp(resource)} Subresource:${escapeRegExp(subresource)} Verb:${verb} (?:Scope:${scope} )?Latency`;
  const pattern = isUnnamed ? /APIResponsiveness/ : new RegExp(labels.replaceAll(' ', '\\s+'));
  return { seenBy: 'measurement', pattern, shows: 'these slow calls' };
}

function listFacts(slowRow: SlowRow, { causes }: Diagnosis): Record<string, Json> {
  const { row, thresholdSec, durations, basis, slow, cleanUp, window } = slowRow;
  const counted = (key: 'caller' | 'namespace'): Json =>
    [...groupBy(slow, (call) => call[key])]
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
    earlierCleanUp: slow.length > 0 ? (cleanUp?.earlier ?? false) : null,
    earlierTest: cleanUp?.loadTest ?? null,
    measuredFrom: toIso(window?.from),
    measuredTo: toIso(window?.to),
  };
}

function citeRow({ stated, slow, cleanUp }: SlowRow, diagnosis: Diagnosis): Evidence[] {
  const of = (verdict: 'supported' | 'ruled-out' | 'unknown'): Evidence[] =>
    withVerdict(diagnosis, verdict).flatMap((cause) => diagnosis.causes[cause].evidence);
  const slowest = slow.slice(0, 1).map(({ record, seconds, caller, namespace }) => {
    const where = namespace ? ` in ${namespace}` : '';
    return cite(record, `The slowest call: ${formatSeconds(seconds)}${where}, by ${caller}`);
  });
  return [
    ...stated.slice(0, 1),
    ...slowest,
    ...of('supported'),
    ...(cleanUp?.evidence ?? []),
    ...stated.slice(1),
    ...of('ruled-out'),
    ...of('unknown'),
  ];
}

function rateCertainty(
  { slow }: SlowRow,
  supported: LatencyCause[],
  unknown: LatencyCause[],
): Fault['certainty'] {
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
