import type { LaneChart, Span, TimelineSpan, Tone } from '../../model/charts';
import { groupBy } from '../../model/collections';
import { formatCount, plural } from '../../model/text';
import type { Request } from './request';
import { at } from './sections';
import { nameOf } from './servers';
import type { Shutdown } from './shutdowns';
import type { Story } from './story';
import { clientOf, describeRequest, OUTCOME_WORDS, sentence } from './wording';

type Lane = LaneChart['lanes'][number];

const MAX_POINTS_PER_LANE = 60;

export function chartOf({ shutdown, requests, test, brokenConnections }: Story): LaneChart {
  const { lateEvent } = shutdown;
  const lanes: Lane[] = [phaseLane(shutdown), ...requestLanes(requests)];
  lanes.push({
    label: 'Refused or reset',
    spans: brokenConnections.map(({ data, file, line }) => {
      return { label: data.message, from: data.from, to: data.to, tone: 'bad', at: { file, line } };
    }),
  });
  const counted = thinned([...test.serverErrors, ...test.tooMany]).map((line): Span => {
    const tone = line.code === 429 ? 'warning' : 'bad';
    return { label: `Audited ${line.code}`, from: line.time ?? 0, to: null, tone, at: at(line) };
  });
  if (lateEvent) {
    const event = { label: 'LateConnections event', from: lateEvent.time, to: null };
    lanes.push({
      label: 'Seen by the test',
      spans: [{ ...event, tone: 'warning', at: at(lateEvent) }, ...counted],
    });
  }
  return {
    kind: 'lanes',
    title: `Shutdown of ${nameOf(shutdown.instance)}`,
    lanes: lanes.filter((lane) => lane.spans.length > 0),
    bands: test.window ? [{ label: "The test's window", ...test.window, tone: 'neutral' }] : [],
  };
}

export function phaseLane(shutdown: Shutdown): Lane {
  const { start, lateFrom, delayOver, closed, end, phases } = shutdown;
  const steps = [
    ['Unready, still serving', start, lateFrom, 'neutral', phases.started],
    ['Late, still serving', lateFrom, delayOver, 'warning', phases.delayOver],
    ['Rejecting', delayOver, closed, 'warning', phases.rejecting],
    ['Listener closed', closed, end, 'neutral', phases.closed],
  ] as const;
  const spans = steps
    .filter(([, from, to]) => to > from)
    .map(([label, from, to, tone, mark]): Span => {
      return { label, from, to, tone, estimated: !mark, at: mark && at(mark) };
    });
  return { label: 'Server', spans };
}

/** One lane for each outcome. */
export function requestLanes(requests: readonly Request[]): Lane[] {
  return [...groupBy(requests, (request) => request.outcome)].map(([outcome, all]) => {
    const { words, tone } = OUTCOME_WORDS[outcome];
    const shown = thinned(all);
    const count =
      shown.length < all.length ? `${shown.length} of ${formatCount(all.length)}` : all.length;
    return {
      label: `${outcome === 'unknown' ? 'Unknown' : sentence(words)} (${count})`,
      spans: shown.map((request) => ({
        label: `${clientOf(request)}: ${describeRequest(request)} ${request.code ?? ''}`.trim(),
        from: request.received,
        to: null,
        tone,
        at: at(request.record),
      })),
    };
  });
}

export function timelineSpanOf({ shutdown, requests, impact }: Story): TimelineSpan {
  const { instance, start, end, phases, marks, lateEvent } = shutdown;
  const quiet: Tone = lateEvent ? 'warning' : 'neutral';
  const first = marks[0] ?? lateEvent;
  return {
    group: 'shutdowns',
    lane: nameOf(instance),
    label:
      requests.length > 0 ? `Shutdown, ${plural(requests.length, 'late request')}` : 'Shutdown',
    from: start,
    to: end,
    tone: impact === 'harmed' ? 'bad' : quiet,
    estimated: !phases.started || !(phases.closed ?? phases.finished),
    at: first ? at(first) : undefined,
  };
}

/** An even sample that keeps the first and the last. */
function thinned<Item>(items: readonly Item[]): readonly Item[] {
  if (items.length <= MAX_POINTS_PER_LANE) return items;
  const step = (items.length - 1) / (MAX_POINTS_PER_LANE - 1);
  const kept = new Set(Array.from({ length: MAX_POINTS_PER_LANE }, (_, n) => Math.round(n * step)));
  return items.filter((_, index) => kept.has(index));
}
