import type { LaneChart, Span, TimelineSpan } from '../../model/charts';
import type { TimeRange } from '../../model/records';
import { formatSeconds, plural } from '../../model/text';
import { type Budget, describeLimit, describeSum, describeVerdict } from '../../systemd';
import { downAt, endedByItself, type UnitSettings } from '../../cluster/units';
import { markAt } from '../../model/cite';
import type { Section } from '../../model/findings';
import { laneName } from '../shared/units';
import { describeEnding, type Loop } from './loop';
import { failureMode, MODES } from './modes';

/** More cycles than this cannot be told apart, so the last are drawn. */
const MOST_DRAWN = 60;

/** Null where the journal has no dates. */
export function loopRange(loop: Loop): TimeRange | null {
  const { looped, refusals, automaticRestarts, recovery, ending, seenUntil } = loop;
  const signs = [
    looped[0]?.start,
    looped.at(-1)?.start,
    looped.at(-1)?.end,
    refusals[0],
    refusals.at(-1),
    recovery?.start,
  ];
  const times = (looped.length + refusals.length > 0 ? signs : automaticRestarts)
    .flatMap((event) => event?.record.time ?? [])
    .sort((a, b) => a - b);
  if (times.length === 0) return null;
  const unseenMs = loop.unseenRestarts * (loop.cycleSec ?? 0) * 1000;
  const isOpen = ending !== 'recovered' && refusals.length === 0 && looped.at(-1)?.end === null;
  return { from: times[0]! - unseenMs, to: isOpen ? seenUntil : times.at(-1)! };
}

export function compareWithPrediction(
  loop: Loop,
  { budget, at, isAssumed }: UnitSettings,
): Section {
  const predicted = budget.modes.find(({ mode }) => mode === loop.mode);
  const [first, refusal] = [loop.looped[0], loop.refusals[0]];
  const afterSec = first && refusal && Math.round((refusal.clock - first.start.clock) / 100) / 10;
  const cycle = loop.cycleSec === null ? 'unknown' : formatSeconds(loop.cycleSec);
  const outcome = afterSec ? `refused after ${formatSeconds(afterSec)}` : describeEnding(loop);
  const unpredictable = 'depends on how long the service runs';
  return {
    title: 'Observed beside predicted',
    columns: ['', 'Observed', isAssumed ? 'Predicted with upstream defaults' : 'Predicted'],
    rows: [
      ['Cycle', cycle, predicted ? describeSum(predicted) : unpredictable],
      ['Starts', String(loop.looped.length), describeLimit(budget)],
      ['Outcome', outcome, predicted ? describeVerdict(predicted) : unpredictable],
    ].map((cells) => ({ cells, at })),
    note: 'Each timer may fire up to 250 ms late, so real cycles are a little longer than their sum.',
  };
}

export function chartLoop(loop: Loop, budget: Budget | undefined): LaneChart | undefined {
  if (!loopRange(loop)) return undefined;
  const lives = loop.looped.slice(-MOST_DRAWN);
  const from = lives[0]?.start.clock ?? -Infinity;
  const windows = budget ? limitWindows(loop, budget).filter(({ to }) => to! >= from) : [];
  const lanes = [
    { label: 'Starts', spans: lifeSpans(loop) },
    { label: 'Refused', spans: refusalSpans(loop) },
    { label: 'Limit window', spans: windows },
  ];
  const shown = lives.length < loop.looped.length ? `The last ${MOST_DRAWN} starts` : 'Starts';
  return {
    kind: 'lanes',
    title: `${shown} of ${loop.unit}${windows.length > 0 ? ' against the start limit' : ''}`,
    lanes: lanes.filter(({ spans }) => spans.length > 0),
    bands: [],
  };
}

export function timelineSpans(loop: Loop): TimelineSpan[] {
  const range = loopRange(loop);
  if (!range) return [];
  const hidden = loop.looped.length - MOST_DRAWN;
  const to = loop.looped[hidden]?.start.clock ?? null;
  const earlier: Span[] =
    hidden > 0 ? [{ label: plural(hidden, 'start'), from: range.from, to, tone: 'bad' }] : [];
  const lane = laneName(loop);
  return [...earlier, ...lifeSpans(loop), ...refusalSpans(loop)].map((span) => ({
    ...span,
    group: 'restarts',
    lane,
  }));
}

function lifeSpans({ looped, seenUntil, mode }: Loop): Span[] {
  const skipped = Math.max(0, looped.length - MOST_DRAWN);
  return looped.slice(skipped).map((life, index) => {
    const hasFailed = endedByItself(life);
    const how = hasFailed && failureMode(life) !== mode ? `: ${MODES[failureMode(life)]}` : '';
    const label = `start ${skipped + index + 1}${how}`;
    const start = markAt(life.start.record, life.start.clock, label, hasFailed ? 'bad' : 'neutral');
    return { ...start, to: life.end?.clock ?? downAt(life) ?? seenUntil };
  });
}

function refusalSpans({ refusals }: Loop): Span[] {
  return refusals
    .slice(-MOST_DRAWN)
    .map(({ record, clock }) => markAt(record, clock, 'start refused', 'bad'));
}

/** The journal does not show `reset-failed`, which opens a window early, so these are estimates. */
function limitWindows({ looped }: Loop, { settings, thresholdSec }: Budget): Span[] {
  const { StartLimitIntervalSec: intervalSec, StartLimitBurst: burst } = settings;
  if (thresholdSec === null || intervalSec === Infinity) return [];
  const windows: { from: number; to: number; starts: number }[] = [];
  for (const { start } of looped) {
    const open = windows.at(-1);
    if (open && start.clock <= open.to) open.starts++;
    else windows.push({ from: start.clock, to: start.clock + intervalSec * 1000, starts: 1 });
  }
  return windows.map(({ from, to, starts }) => ({
    label: `${plural(starts, 'start')} in ${formatSeconds(intervalSec)} (limit ${burst})`,
    from,
    to,
    tone: starts >= burst ? 'warning' : 'neutral',
    estimated: true,
  }));
}
