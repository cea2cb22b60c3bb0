import { exactPercentiles, isSaturated, slowCountLimitSec } from '../../cluster/api-calls';
import type { DetailedCall, SlowRow } from '../../cluster/measurements';
import { pointAt } from '../../model/cite';
import { groupBy } from '../../model/collections';
import type { Section } from '../../model/findings';
import { enclose } from '../../model/stretches';
import { formatCount, formatSeconds, plural } from '../../model/text';
import { formatClock } from '../../model/time';
import { applicable, formatPeriod, type Rows, table } from '../shared/page';
import { type DiagnosedRow, withVerdict } from './causes';

const VERDICTS = [
  ['supported', 'Supported', 'bad'],
  ['unknown', 'Unknown', 'unknown'],
  ['ruled-out', 'Ruled out', 'good'],
] as const;
const BASES = {
  audit: 'the audit log',
  'http-log': 'the server’s HTTP lines',
  traces: 'Trace lines',
};
const MAX_ROWS = 8;
const MAX_PARTS = 3;
/** Smaller parts of a call are left out of its breakdown. */
const MIN_PART_SHARE = 0.02;

export function tabulateRow(slowRow: DiagnosedRow): Section[] {
  const causes = VERDICTS.flatMap(([verdict, word, tone]) =>
    withVerdict(slowRow, verdict).map(({ name, reason, nextStep, evidence }) => ({
      cells: [name, word, reason, nextStep],
      tone,
      at: pointAt(evidence[0]),
    })),
  );
  const groups = (title: string, column: string, key: 'caller' | 'namespace'): Section[] => {
    const rows = groupCalls(slowRow, key).map(([name, calls]) => {
      const { seconds, record } = calls[0]!;
      const figures = [
        formatCount(calls.length),
        formatSeconds(seconds),
        formatPeriod(enclose(calls)),
      ];
      return { cells: [name || 'none', ...figures], at: pointAt(record) };
    });
    return table(title, [column, 'Slow calls', 'Slowest', 'When (UTC)'], rows, { limit: MAX_ROWS });
  };
  return [
    ...table('Causes', ['Cause', 'Verdict', 'Why', 'Next step'], causes),
    ...tabulateFigures(slowRow),
    ...groups('Who made the slow calls', 'Caller', 'caller'),
    ...groups('In which namespaces', 'Namespace', 'namespace'),
    ...tabulateSlowest(slowRow),
  ];
}

/** The largest group first. */
export function groupCalls(
  { slow }: SlowRow,
  key: 'caller' | 'namespace',
): [string, DetailedCall[]][] {
  return [...groupBy(slow, (call) => call[key])].sort(([, a], [, b]) => b.length - a.length);
}

function tabulateFigures(slowRow: SlowRow): Section[] {
  const { row, thresholdSec, durations, basis, isComplete, window, gatherer, scrape } = slowRow;
  const exact = durations?.length && isComplete ? exactPercentiles(durations) : null;
  const percentiles = ([50, 90, 99] as const).map((percent): Rows[number] => {
    const key = `perc${percent}Sec` as const;
    const meaning = isSaturated({ ...row, perc99Sec: row[key] })
      ? `The top bucket is saturated: this says only that at least ${100 - percent}% of the calls took over 60 s, the default request timeout.`
      : 'Estimated from histogram buckets.';
    const logged = exact ? ` Exactly ${formatSeconds(exact[key])} in ${BASES[basis!]}.` : '';
    const tone = row[key] > thresholdSec ? 'bad' : 'neutral';
    return { cells: [`perc${percent}`, formatSeconds(row[key]), meaning + logged], tone };
  });
  const [threshold, limit] = [thresholdSec, slowCountLimitSec(row)].map(formatSeconds);
  const allowed = gatherer?.allowedSlowCalls;
  const excuse = allowed ? ` Up to ${plural(allowed, 'slow call')} would have been let pass.` : '';
  const remark = limit === threshold ? '' : `, not over the ${threshold} threshold`;
  const everyClient = 'Calls by every client in every namespace, not only the test’s own.';
  const others = applicable([
    ['Threshold', threshold!, `No percentile may be above it.${excuse}`],
    row.count !== null && ['Count', formatCount(row.count), everyClient],
    row.slowCount !== null && [
      'SlowCount',
      formatCount(row.slowCount),
      `Calls over ${limit}${remark}.`,
    ],
    window && ['Measured', formatPeriod(window), 'UTC. A call counts when it ends.'],
  ]);
  const notes = applicable([
    slowRow.isRecomputed && `Recomputed from ${BASES[basis!]}, over the whole run.`,
    scrape && 'From the server’s metrics, since it started.',
    slowRow.identifier === 'APIResponsivenessPrometheus' &&
      'This measurement gives roughly the worst minute, not the whole test.',
    basis &&
      !isComplete &&
      `The calls below come from ${BASES[basis]}, which cover only calls over 500 ms.`,
  ]);
  const rows = [...percentiles, ...others.map((cells) => ({ cells }))];
  const note = notes.join(' ') || undefined;
  return table('What the figures mean', ['Figure', 'Value', 'Meaning'], rows, { note });
}

function tabulateSlowest({ slow, thresholdSec }: SlowRow): Section[] {
  const calls = slow.slice(0, MAX_ROWS);
  const rows = calls.map((call): Rows[number] => {
    const { from, seconds, namespace, code, record } = call;
    const began = Number.isNaN(from) ? '' : formatClock(from);
    const cells = [began, formatSeconds(seconds), namespace, `${code ?? ''}`, describeParts(call)];
    return { cells, tone: seconds > thresholdSec ? 'bad' : 'warning', at: pointAt(record) };
  });
  const note = calls.some(({ parts }) => 'etcd' in parts)
    ? 'The etcd figure leaves out writes, and is about as large a share with a healthy etcd as with a slow one.'
    : undefined;
  const some = `The slowest ${MAX_ROWS} of ${plural(slow.length, 'slow call')}`;
  const columns = ['Began (UTC)', 'Took', 'Namespace', 'Code', 'Where the time went'];
  return table(slow.length > MAX_ROWS ? some : 'Slowest calls', columns, rows, { note });
}

function describeParts({ parts, seconds }: DetailedCall): string {
  const words = Object.entries(parts)
    .filter(([, each]) => each >= seconds * MIN_PART_SHARE)
    .sort(([, a], [, b]) => b - a)
    .slice(0, MAX_PARTS)
    .map(([name, each]) => `${name} ${formatSeconds(each)}`);
  return (
    words.join(', ').replace('About to write a response', 'before the response') || 'not recorded'
  );
}
