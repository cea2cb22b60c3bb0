import { exactPercentiles, isSaturated, slowCountLimitSec } from '../../cluster/api-calls';
import type { Tone } from '../../model/charts';
import { pointAt } from '../../model/cite';
import { groupBy } from '../../model/collections';
import type { Section } from '../../model/findings';
import { firstRows } from '../../model/sections';
import { enclose } from '../../model/stretches';
import { formatCount, formatSeconds, plural } from '../../model/text';
import { formatClock } from '../../model/time';
import { CAUSES, withVerdict, type Diagnosis } from './causes';
import type { CauseVerdict } from './causes/judgement';
import type { DetailedCall, SlowRow } from './slow-row';

const VERDICTS: Record<CauseVerdict, [string, Tone]> = {
  supported: ['Supported', 'bad'],
  unknown: ['Unknown', 'unknown'],
  'ruled-out': ['Ruled out', 'good'],
};
const BASES = {
  audit: 'the audit log',
  'http-log': 'the server’s HTTP lines',
  traces: 'Trace lines',
};
const MAX_ROWS = 8;
const MAX_PARTS = 3;
/** Smaller parts of a call are left out of its breakdown. */
const MIN_PART_SHARE = 0.02;

export function tabulateRow(slowRow: SlowRow, diagnosis: Diagnosis): Section[] {
  const sections = [causesSection(diagnosis), figuresSection(slowRow)];
  if (slowRow.slow.length === 0) return sections;
  return [
    ...sections,
    groupSection(slowRow, 'Who made the slow calls', 'Caller', ({ caller }) => caller),
    groupSection(slowRow, 'In which namespaces', 'Namespace', (call) => call.namespace || 'none'),
    slowestSection(slowRow),
  ];
}

function causesSection(diagnosis: Diagnosis): Section {
  const verdicts = Object.keys(VERDICTS) as CauseVerdict[];
  const rows = verdicts
    .flatMap((verdict) => withVerdict(diagnosis, verdict))
    .map((cause) => {
      const { verdict, reason, evidence, nextStep } = diagnosis.causes[cause];
      const [word, tone] = VERDICTS[verdict];
      const cells = [CAUSES[cause], word, reason, nextStep ?? 'Nothing to do.'];
      return { cells, tone, at: pointAt(evidence[0]) };
    });
  return { title: 'Causes', columns: ['Cause', 'Verdict', 'Why', 'Next step'], rows };
}

function figuresSection(slowRow: SlowRow): Section {
  const { row, thresholdSec, durations, basis, window, gatherer, identifier, origin } = slowRow;
  const exact = durations?.length && basis !== 'traces' ? exactPercentiles(durations) : null;
  const percentile = (name: 'perc50' | 'perc90' | 'perc99'): Section['rows'][number] => {
    const seconds = row[`${name}Sec`];
    const percent = Number(name.slice(4));
    const meaning = isSaturated({ ...row, perc99Sec: seconds })
      ? `The top bucket is saturated: this says only that at least ${100 - percent}% of the calls took over 60 s, the default request timeout.`
      : 'Estimated from histogram buckets.';
    const logged = exact
      ? ` Exactly ${formatSeconds(exact[`${name}Sec`])} in ${BASES[basis!]}.`
      : '';
    const tone = seconds > thresholdSec ? 'bad' : 'neutral';
    return { cells: [name, formatSeconds(seconds), meaning + logged], tone };
  };
  const rows = [percentile('perc50'), percentile('perc90'), percentile('perc99')];
  const add = (...cells: string[]): number => rows.push({ cells });
  const allowed = gatherer?.allowedSlowCalls
    ? ` Up to ${plural(gatherer.allowedSlowCalls, 'slow call')} would have been let pass.`
    : '';
  add('Threshold', formatSeconds(thresholdSec), `No percentile may be above it.${allowed}`);
  if (row.count !== null) {
    add(
      'Count',
      formatCount(row.count),
      'Calls by every client in every namespace, not only the test’s own.',
    );
  }
  if (row.slowCount !== null) {
    const limitSec = slowCountLimitSec(row);
    const remark =
      limitSec === thresholdSec ? '' : `, not over the ${formatSeconds(thresholdSec)} threshold`;
    add('SlowCount', formatCount(row.slowCount), `Calls over ${formatSeconds(limitSec)}${remark}.`);
  }
  if (window) {
    add(
      'Measured',
      `${formatClock(window.from)} to ${formatClock(window.to)}`,
      'UTC. A call counts when it ends.',
    );
  }
  const notes = [
    origin === 'calls' && `Recomputed from ${BASES[basis!]}, over the whole run.`,
    origin === 'metrics' && 'From the server’s metrics, since it started.',
    identifier === 'APIResponsivenessPrometheus' &&
      'This measurement gives roughly the worst minute, not the whole test.',
    basis === 'traces' &&
      'The calls below come from Trace lines, which cover only calls over 500 ms.',
  ];
  const note = notes.filter(Boolean).join(' ') || undefined;
  return { title: 'What the figures mean', columns: ['Figure', 'Value', 'Meaning'], rows, note };
}

function groupSection(
  { slow }: SlowRow,
  title: string,
  column: string,
  groupName: (call: DetailedCall) => string,
): Section {
  const groups = [...groupBy(slow, groupName)].sort(([, a], [, b]) => b.length - a.length);
  const rows = groups.map(([name, calls]) => {
    const span = enclose(calls);
    const when = span ? `${formatClock(span.from)} to ${formatClock(span.to)}` : '';
    return {
      cells: [name, formatCount(calls.length), formatSeconds(calls[0]!.seconds), when],
      at: pointAt(calls[0]!.record),
    };
  });
  return firstRows(
    { title, columns: [column, 'Slow calls', 'Slowest', 'When (UTC)'], rows },
    MAX_ROWS,
  );
}

function slowestSection({ slow, thresholdSec }: SlowRow): Section {
  const calls = slow.slice(0, MAX_ROWS);
  const rows = calls.map((call) => ({
    cells: [
      Number.isNaN(call.from) ? '' : formatClock(call.from),
      formatSeconds(call.seconds),
      call.namespace,
      String(call.code ?? ''),
      describeParts(call),
    ],
    tone: call.seconds > thresholdSec ? ('bad' as const) : ('warning' as const),
    at: pointAt(call.record),
  }));
  const note = calls.some(({ parts }) => 'etcd' in parts)
    ? 'The etcd figure leaves out writes, and is about as large a share with a healthy etcd as with a slow one.'
    : undefined;
  const columns = ['Began (UTC)', 'Took', 'Namespace', 'Code', 'Where the time went'];
  return {
    title:
      slow.length > MAX_ROWS
        ? `The slowest ${MAX_ROWS} of ${plural(slow.length, 'slow call')}`
        : 'Slowest calls',
    columns,
    rows,
    note,
  };
}

function describeParts({ parts, seconds }: DetailedCall): string {
  const large = Object.entries(parts)
    .filter(([, each]) => each >= seconds * MIN_PART_SHARE)
    .sort(([, a], [, b]) => b - a)
    .slice(0, MAX_PARTS);
  const words = large.map(([name, each]) => {
    const step = name === 'About to write a response' ? 'before the response' : name;
    return `${step} ${formatSeconds(each)}`;
  });
  return words.join(', ') || 'not recorded';
}
