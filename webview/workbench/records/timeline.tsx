import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { sum } from '../../../src/core/model/collections';
import type { Instant, TimeRange } from '../../../src/core/model/records';
import type { Histogram } from '../../../src/core/model/run';
import type { Overview } from '../../../src/extension/workbench/protocol';
import { useRequest } from '../../shared/use-request';
import { useSavedState } from '../../shared/vscode';
import { useSettled } from '../hooks';
import { act, host, openLine } from '../host';
import type { Zone } from '../labels';
import { Lanes, visibleRange, type Viewport } from '../lanes/lanes';
import type { Mark } from '../lanes/layout';
import { useFindingLanes } from '../object/use-finding-lanes';
import { bucketsFor, countLane, requestLanes, spanLanes } from './timeline-lanes';

const FEW_GROUPS = 4;
const ZOOM_SETTLES_MS = 120;
const AROUND_A_MOMENT_MS = 5000;

interface Props extends Viewport {
  overview: Overview;
  /** The finding whose tests and objects get lanes. */
  findingId: string | null;
  zone: Zone;
  /** The query whose matches are counted. Undefined while the table is still loading. */
  query: string | undefined;
  brush: TimeRange | undefined;
  now: Instant | null | undefined;
  onBrush: (range: TimeRange | undefined) => void;
}

export function Timeline(props: Props): VNode {
  const { overview, query, brush, onBrush, domain } = props;
  const hasRoom = new Set(overview.spans.map(({ group }) => group)).size <= FEW_GROUPS;
  const [expanded, setExpanded] = useSavedState<string[]>(
    'expandedGroups',
    hasRoom ? ['requests'] : [],
  );
  const counted = bucketsFor(
    visibleRange({ domain, view: useSettled(props.view, ZOOM_SETTLES_MS) }),
  );

  function useHistogram(
    counting: string | undefined,
    over: typeof counted,
    splitBy?: string,
  ): Histogram | undefined {
    return useRequest(
      counting === undefined
        ? null
        : (signal) => host.request('histogram', { query: counting, ...over, splitBy }, signal),
      [counting, over.range.from, over.range.to, overview],
    ).value;
  }
  const matches = useHistogram(query, counted);
  const warnings = useHistogram('source:event level:warning', counted);
  const requests = useHistogram(REQUESTS, counted, 'status');

  const finding = useFindingLanes(props.findingId, props.onView);
  const lanes = useMemo(() => {
    const isUsed = (histogram: Histogram | undefined): histogram is Histogram =>
      !!histogram && histogram.series.some(({ counts }) => sum(counts) > 0);
    return [
      ...finding.lanes,
      {
        ...countLane('Matching records', 'record', 'unknown', matches ?? { ...domain, series: [] }),
        note: undefined,
      },
      ...spanLanes(overview.spans, expanded),
      ...(isUsed(warnings)
        ? [countLane('Warning events', 'warning event', 'warning', warnings)]
        : []),
      ...(isUsed(requests) ? requestLanes(requests, expanded) : []),
    ];
  }, [overview, finding.lanes, expanded, matches, warnings, requests]);

  function open(mark: Mark): void {
    if (mark.at) openLine(mark.at);
    else if (mark.object) act('showObject', mark.object);
    else if (mark.findingId) act('showFinding', { id: mark.findingId });
    else onBrush(markPeriod(mark));
  }

  function onKey(key: string, mark: Mark | undefined): boolean {
    const period = mark && markPeriod(mark);
    if (key === ' ') onBrush(period ?? wholeMilliseconds(visibleRange(props)));
    else if (key === '[' && mark)
      onBrush({
        from: mark.from,
        to: brush && brush.to > mark.from ? brush.to : Math.ceil(domain.to),
      });
    else if (key === ']' && period)
      onBrush({
        from: brush && brush.from < period.to ? brush.from : Math.floor(domain.from),
        to: period.to,
      });
    else if (key === 'z' && (brush ?? period)) props.onView((brush ?? period)!);
    else if (key === 'f' && mark?.findingId) act('showFinding', { id: mark.findingId });
    else if (key === 'Escape' && brush) onBrush(undefined);
    else return false;
    return true;
  }

  return (
    <Lanes
      {...props}
      label="Timeline"
      lanes={lanes}
      onOpen={open}
      onRange={onBrush}
      onKey={onKey}
      onToggle={({ key }) => {
        if (finding.toggle(key)) return;
        setExpanded(
          expanded.includes(key) ? expanded.filter((other) => other !== key) : [...expanded, key],
        );
      }}
    />
  );
}

/** A request can be logged at several stages, and is counted at its last. */
const REQUESTS = 'source:audit -stage:RequestReceived -stage:ResponseStarted';

function markPeriod({ from, to }: Mark): TimeRange {
  return to === null || to === from
    ? { from: from - AROUND_A_MOMENT_MS, to: from + AROUND_A_MOMENT_MS }
    : { from, to };
}

function wholeMilliseconds({ from, to }: TimeRange): TimeRange {
  return { from: Math.floor(from), to: Math.ceil(to) };
}
