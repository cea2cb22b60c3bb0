import { isSaturated, slowCountLimitSec } from '../../cluster/api-calls';
import { kubeApiServer, serverSubject } from '../../cluster/api-servers';
import { rowFacts } from '../../cluster/measurements';
import { citeEach } from '../../model/cite';
import type { Fault, Symptom } from '../../model/faults';
import type { Evidence, Json } from '../../model/findings';
import { escapeRegExp, formatCount, formatSeconds, plural } from '../../model/text';
import { toIso } from '../../model/time';
import type { Store } from '../../store/store';
import { markMeasurement, rowName } from '../shared/measurements';
import { type DiagnosedRow, withVerdict } from './causes';
import { chartDurations, timelineSpans } from './chart';
import { listQueries } from './queries';
import { groupCalls, tabulateRow } from './sections';

const MAX_LISTED = 20;

export async function describeRow(store: Store, slowRow: DiagnosedRow): Promise<Fault> {
  const { row, thresholdSec, failures, identifier, cleanUp } = slowRow;
  const [supported, unknown] = [withVerdict(slowRow, 'supported'), withVerdict(slowRow, 'unknown')];
  const perc99 = `${formatSeconds(row.perc99Sec)}${isSaturated(row) ? ' or more' : ''}`;
  const title = `${rowName(row)} is too slow: perc99 ${perc99}, limit ${formatSeconds(thresholdSec)}`;
  const evidence = citeRow(slowRow);
  const loadTest = cleanUp?.maker?.name;
  return {
    title,
    summary: `${sayHowSlow(slowRow)}${sayWhy(slowRow)}.`,
    identity: [row.resource, row.subresource, row.verb, row.scope],
    facts: listFacts(slowRow),
    evidence,
    nextSteps: (supported.length > 0 ? supported : unknown).map(({ nextStep }) => nextStep),
    subjects: [serverSubject(kubeApiServer(store, evidence))],
    range: slowRow.range ?? slowRow.window,
    ending: failures.length > 0 ? 'lasted' : 'unknown',
    explains: 'by-symptom',
    symptoms: [measuredSymptom(slowRow)],
    triggers: loadTest ? [{ did: 'left namespaces that were still being emptied', loadTest }] : [],
    certainty: rateCertainty(slowRow, supported.length, unknown.length),
    unknowns: unknown.map(({ name, reason, nextStep }) => `${name}: ${reason} ${nextStep}`),
    alternative: supported[0] && unknown[0] && `${unknown[0].name}, which the run cannot rule out.`,
    hints: identifier ? [markMeasurement(identifier, failures, title)] : [],
    sections: tabulateRow(slowRow),
    chart: chartDurations(slowRow),
    spans: timelineSpans(slowRow),
    queries: await listQueries(store, slowRow),
  };
}

/** SlowCount has a limit of its own, so the calls over the threshold are a second figure. */
function sayHowSlow({ row, thresholdSec, durations }: DiagnosedRow): string {
  const limit = `the ${formatSeconds(thresholdSec)} limit`;
  const calls = row.count ? plural(row.count, 'call') : 'the calls';
  if (!row.slowCount || !row.count) return `At least 1% of ${calls} went over ${limit}`;
  const slowSec = slowCountLimitSec(row);
  const slow = `${formatCount(row.slowCount)} of ${calls} took over ${formatSeconds(slowSec)}`;
  const logged = (sec: number): number => durations?.filter((each) => each > sec).length ?? 0;
  // Only logs that hold the same slow calls as the row can say how many of them broke the limit.
  if (slowSec >= thresholdSec || logged(slowSec) !== row.slowCount) return slow;
  return `${slow} (${formatCount(logged(thresholdSec))} over ${limit})`;
}

function sayWhy(slowRow: DiagnosedRow): string {
  const { row, cleanUp, basis } = slowRow;
  const supported = withVerdict(slowRow, 'supported').map(({ id }) => id);
  const whose = cleanUp?.earlier ? `the ${cleanUp.maker?.name ?? 'previous'} test’s` : 'deleted';
  const volume = cleanUp
    ? `the namespace controller was clearing ${row.resource} out of ${whose} namespaces`
    : `of the number of ${row.resource} to go through`;
  const leading = {
    etcd: ' because etcd stalled',
    network: ' because every round trip to etcd was delayed on its way',
    volume: ` because ${volume}${supported.includes('handling') ? ', and the server had too few workers for so many' : ''}`,
    contention:
      ' while other calls suffered too, which points to an overloaded control plane or etcd',
  }[supported[0] ?? ''];
  return (
    leading ??
    `, and the run does not show why${basis ? '' : ': kube-apiserver.log would tell most'}`
  );
}

/** Old releases object without naming the row. */
function measuredSymptom({ row, failures }: DiagnosedRow): Symptom {
  const { resource, subresource, verb, scope } = row;
  const isUnnamed = failures[0]?.rows.length === 0;
  const labels = `Resource:${escapeRegExp(resource)} Subresource:${escapeRegExp(subresource)} Verb:${verb} (?:Scope:${scope} )?Latency`;
  const pattern = isUnnamed ? /APIResponsiveness/ : new RegExp(labels.replaceAll(' ', '\\s+'));
  return { seenBy: 'measurement', pattern, shows: 'these slow calls' };
}

function listFacts(slowRow: DiagnosedRow): Fault['facts'] {
  const { row, thresholdSec, durations, basis, slow, cleanUp, window, causes } = slowRow;
  const counted = (key: 'caller' | 'namespace'): Json =>
    groupCalls(slowRow, key)
      .flatMap(([name, calls]) => (name ? { name, slowCalls: calls.length } : []))
      .slice(0, MAX_LISTED);
  return {
    ...rowFacts(row, thresholdSec, slowRow.isComplete ? durations : undefined),
    causes: Object.fromEntries(causes.map(({ id, verdict }) => [id, verdict])),
    basis,
    callers: counted('caller'),
    namespaces: counted('namespace'),
    earlierCleanUp: slow.length > 0 ? (cleanUp?.earlier ?? false) : null,
    earlierTest: cleanUp?.maker?.name ?? null,
    measuredFrom: toIso(window?.from),
    measuredTo: toIso(window?.to),
  };
}

function citeRow(slowRow: DiagnosedRow): Evidence[] {
  const { failures, warning, summary, scrape, slow, cleanUp } = slowRow;
  const [[failure], [slowest], maker] = [failures, slow, cleanUp?.maker];
  const stated = citeEach([
    [failure, `The measurement failed${failure?.rows[0] ? ' on these calls' : ''}`],
    [warning, 'ClusterLoaderV2 logged the figures as it gathered'],
    [summary, 'The figures in the measurement’s summary'],
    [scrape, 'The server’s own histogram for these calls'],
  ]);
  const where = slowest?.namespace && ` in ${slowest.namespace}`;
  const call = slowest && `${formatSeconds(slowest.seconds)}${where}, by ${slowest.caller}`;
  const namespaces = plural(groupCalls(slowRow, 'namespace').length, 'namespace');
  const citeCauses = (verdict: 'supported' | 'ruled-out' | 'unknown'): Evidence[] =>
    withVerdict(slowRow, verdict).flatMap(({ evidence }) => evidence);
  return [
    ...stated.slice(0, 1),
    ...citeEach([[slowest?.record, `The slowest call: ${call}`]]),
    ...citeCauses('supported'),
    ...citeEach([
      [maker, `The ${namespaces} have the prefix ${maker?.prefix} of the ${maker?.name} test`],
      [cleanUp?.gaveUp, 'ClusterLoaderV2 stopped waiting for the clean-up and went on'],
    ]),
    ...stated.slice(1),
    ...citeCauses('ruled-out'),
    ...citeCauses('unknown'),
  ];
}

function rateCertainty(
  { slow }: DiagnosedRow,
  supported: number,
  unknown: number,
): Fault['certainty'] {
  if (!supported)
    return { level: 'low', reason: 'The figures are certain, but no cause has evidence.' };
  if (!slow[0]) return { level: 'low', reason: 'The slow calls themselves are not in the run.' };
  const rest = unknown
    ? `but ${plural(unknown, 'other cause')} cannot be judged`
    : 'and every other cause is ruled out';
  return { level: unknown ? 'medium' : 'high', reason: `The slow calls are in the run, ${rest}.` };
}
