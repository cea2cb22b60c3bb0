import type { LaneChart, Span, StepChart } from '../../../src/core/model/charts';
import { inTimeOrder, type Lane } from '../lanes/layout';

/** Both kinds of chart that run on a clock, as lanes and what is shaded across them. */
export function chartLanes(chart: LaneChart | StepChart): { lanes: Lane[]; bands: Span[] } {
  const lane = (key: string, label: string, spans: Span[]): Lane => ({
    key,
    label,
    marks: inTimeOrder(spans),
    maxTracks: 6,
  });
  // Bands get a lane too, which names them and lets the keyboard reach them.
  const laneFor = (label: string, spans: Span[]): Lane[] =>
    spans.length > 0 ? [lane(label, label, spans)] : [];
  if (chart.kind === 'lanes') {
    const lanes = chart.lanes.map(({ label, spans }, at) => lane(String(at), label, spans));
    return { lanes: [...laneFor('Periods', chart.bands), ...lanes], bands: chart.bands };
  }
  const points = chart.series.flatMap(({ label: name, tone, points }) =>
    points.map(({ time, value, label, at }) => ({
      label: `${name} ${value}: ${label}`,
      from: time,
      to: null,
      tone,
      value,
      at,
    })),
  );
  const plot = {
    ...lane('steps', chart.series.map(({ label }) => label).join(', '), points),
    steps: chart.series,
  };
  return {
    lanes: [plot, ...laneFor('Events', chart.marks)],
    bands: chart.marks.filter(({ to }) => to !== null),
  };
}
