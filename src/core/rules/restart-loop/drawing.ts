import type { LaneChart, Span, TimelineSpan } from '../../model/charts';
import type { TimeRange } from '../../model/records';
import { formatSeconds, plural } from '../../model/text';
import type { Budget } from '../../systemd';
import type { UnitEvent } from './events';
import { downAt, endedByItself, type Life } from './lives';
import type { Loop } from './loop';
import { modeOf, MODES } from './modes';

/** More cycles than this cannot be told apart, so the last are drawn. */
const MOST_DRAWN = 60;

/** Null where the journal has no dates. */
export function rangeOf({
  looped,
  refusals,
  automaticRestarts,
  outcome,
  seenUntil,
}: Loop): TimeRange | null {
  const marks = [
    looped[0]?.start,
    looped.at(-1)?.start,
    looped.at(-1)?.end,
    refusals[0],
    refusals.at(-1),
  ];
  const known = marks.filter((event) => !!event);
  const times = (known.length > 0 ? known : automaticRestarts).flatMap(
    ({ record }) => record.time ?? [],
  );
  if (times.length === 0) return null;
  const sorted = times.sort((a, b) => a - b);
  const isOpen = outcome === 'looping' && looped.at(-1)?.end === null;
  return { from: sorted[0]!, to: isOpen ? seenUntil : sorted.at(-1)! };
}

export function chartOf(loop: Loop, budget: Budget | undefined): LaneChart | undefined {
  if (!rangeOf(loop)) return undefined;
  const lives = loop.looped.slice(-MOST_DRAWN);
  const from = lives[0]?.start.clock ?? -Infinity;
  const windows = budget ? windowsOf(loop, budget).filter(({ to }) => to! >= from) : [];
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

export function spansOf(loop: Loop): TimelineSpan[] {
  const range = rangeOf(loop);
  if (!range) return [];
  const hidden = loop.looped.length - MOST_DRAWN;
  const to = loop.looped[hidden]?.start.clock ?? null;
  const earlier: Span[] =
    hidden > 0 ? [{ label: plural(hidden, 'start'), from: range.from, to, tone: 'bad' }] : [];
  const lane = loop.host ? `${loop.unit} on ${loop.host}` : loop.unit;
  return [...earlier, ...lifeSpans(loop), ...refusalSpans(loop)].map((span) => ({
    ...span,
    group: 'restarts',
    lane,
  }));
}

function lifeSpans({ looped, seenUntil, mode }: Loop): Span[] {
  const skipped = Math.max(0, looped.length - MOST_DRAWN);
  return looped.slice(skipped).map((life: Life, index) => {
    const hasFailed = endedByItself(life);
    return {
      ...momentOf(life.start),
      label: `start ${skipped + index + 1}${hasFailed && modeOf(life) !== mode ? `: ${MODES[modeOf(life)]}` : ''}`,
      to: life.end?.clock ?? downAt(life) ?? seenUntil,
      tone: hasFailed ? 'bad' : 'neutral',
    };
  });
}

function refusalSpans({ refusals }: Loop): Span[] {
  return refusals
    .slice(-MOST_DRAWN)
    .map((event) => ({ ...momentOf(event), label: 'start refused', tone: 'bad' }));
}

/** The journal does not show `reset-failed`, which opens a window early, so these are estimates. */
function windowsOf({ looped }: Loop, { settings, thresholdSec }: Budget): Span[] {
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

function momentOf({ clock, record: { file, line } }: UnitEvent): Pick<Span, 'from' | 'to' | 'at'> {
  return { from: clock, to: null, at: { file, line } };
}
