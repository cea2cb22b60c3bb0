import type { Instant, Position } from './records';

/** How to draw something. Views pair each tone with a shape or a label, never colour alone. */
export type Tone = 'neutral' | 'good' | 'warning' | 'bad' | 'unknown';

export const SEVERITY_TONES = { error: 'bad', warning: 'warning', info: 'neutral' } as const;

/** A stretch of time, or a moment when `to` is null. */
export interface Span {
  label: string;
  from: Instant;
  to: Instant | null;
  tone: Tone;
  estimated?: boolean;
  /** The line that a click opens. */
  at?: Position;
}

export type LaneGroup =
  'tests' | 'findings' | 'shutdowns' | 'outages' | 'restarts' | 'back-offs' | 'etcd' | 'events';

/** A span for the run's timeline. Spans of one group and lane share a row. */
export interface TimelineSpan extends Span {
  group: LaneGroup;
  lane: string;
  findingId?: string;
}

export type Chart = LaneChart | DistributionChart | StepChart;

/** Rows of spans on one clock. Bands are shaded across all rows. */
export interface LaneChart {
  kind: 'lanes';
  title: string;
  lanes: { label: string; spans: Span[] }[];
  bands: Span[];
}

/** Counts of durations. A null `upToSec` is the open top bucket; `at` is an example call. */
export interface DistributionChart {
  kind: 'distribution';
  title: string;
  buckets: { upToSec: number | null; count: number; at?: Position }[];
  markers: { label: string; sec: number; tone: Tone }[];
}

/** Values that hold until their next change. */
export interface StepChart {
  kind: 'steps';
  title: string;
  series: {
    label: string;
    tone: Tone;
    points: { time: Instant; value: number; label: string; at?: Position }[];
  }[];
  marks: Span[];
}
