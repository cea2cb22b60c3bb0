import type { LaneChart, Span, TimelineSpan } from '../../model/charts';
import { formatSeconds, plural } from '../../model/text';
import { type Budget, describeLimit, describeSum, describeVerdict } from '../../systemd';
import { downAt, endedByItself, type UnitSettings } from '../../cluster/units';
import { markAt } from '../../model/cite';
import type { Section } from '../../model/findings';
import { laneChart } from '../shared/page';
import { laneName } from '../shared/units';
import type { Loop } from './loop';
import { failureMode, MODES } from './modes';

/** More cycles than this cannot be told apart, so the last are drawn. */
const MOST_DRAWN = 60;

export function compareWithPrediction(
  loop: Loop,
  { budget, at, isAssumed }: UnitSettings,
): Section {
  const predicted = budget.modes.find(({ mode }) => mode === loop.mode);
  const [first, refusal] = [loop.looped[0], loop.refusals[0]];
  const afterSec = first && refusal && Math.round((refusal.clock - first.start.clock) / 100) / 10;
  const cycle = loop.cycleSec === null ? 'unknown' : formatSeconds(loop.cycleSec);
  const outcome = afterSec ? `refused after ${formatSeconds(afterSec)}` : loop.howItEnded;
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
  if (!loop.range) return undefined;
  const lives = loop.looped.slice(-MOST_DRAWN);
  const from = lives[0]?.start.clock ?? -Infinity;
  const windows = budget ? limitWindows(loop, budget).filter(({ to }) => to! >= from) : [];
  const lanes = [
    { label: 'Starts', spans: lifeSpans(loop) },
    { label: 'Refused', spans: refusalSpans(loop) },
    { label: 'Limit window', spans: windows },
  ];
  const shown = lives.length < loop.looped.length ? `The last ${MOST_DRAWN} starts` : 'Starts';
  const against = windows.length > 0 ? ' against the start limit' : '';
  return laneChart(`${shown} of ${loop.unit}${against}`, lanes);
}

export function timelineSpans(loop: Loop): TimelineSpan[] {
  const { range } = loop;
  if (!range) return [];
  const hidden = loop.looped.length - MOST_DRAWN;
  const to = loop.looped[hidden]?.start.clock ?? null;
  const earlier: Span[] =
    hidden > 0 ? [{ label: plural(hidden, 'start'), from: range.from, to, tone: 'bad' }] : [];
  const lane = laneName(loop);
  const spans = [...earlier, ...lifeSpans(loop), ...refusalSpans(loop)];
  return spans.map((span) => ({ ...span, group: 'restarts', lane }));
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
