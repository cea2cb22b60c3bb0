import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Chart, LaneChart, StepChart } from '../../../src/core/model/charts';
import type { TimeRange } from '../../../src/core/model/records';
import { useSavedState } from '../../shared/vscode';
import { openLine } from '../host';
import { Lanes, ZoomButtons } from '../lanes/lanes';
import { findExtent } from '../lanes/scale';
import { Block } from './block';
import { chartLanes } from './chart-lanes';
import { Distribution } from './distribution';

/** The share of the chart kept free after the last mark, whose label stands to its right. */
const ROOM_FOR_LABELS = 0.08;

export function ChartBlock({ chart }: { chart: Chart }): VNode {
  return chart.kind === 'distribution' ? (
    <Distribution chart={chart} />
  ) : (
    <ClockChart chart={chart} />
  );
}

function ClockChart({ chart }: { chart: LaneChart | StepChart }): VNode | null {
  const { lanes, bands } = useMemo(() => chartLanes(chart), [chart]);
  const domain = useMemo(() => {
    const extent = findExtent(lanes.flatMap(({ marks }) => marks));
    return extent && { ...extent, to: extent.to + (extent.to - extent.from) * ROOM_FOR_LABELS };
  }, [lanes]);
  const [view, onView] = useSavedState<TimeRange | null>('chartView', null);
  if (!domain) return null;
  const viewport = { domain, view, onView };
  return (
    <Block title={chart.title} icon="graph-line" actions={<ZoomButtons {...viewport} />}>
      <div class="card chart">
        <Lanes
          {...viewport}
          label={chart.title}
          lanes={lanes}
          bands={bands}
          zone="utc"
          onOpen={({ at }) => at && openLine(at)}
          onRange={onView}
        />
      </div>
      <p class="note muted">Click a mark to open its line. Drag across the chart to zoom in.</p>
    </Block>
  );
}
