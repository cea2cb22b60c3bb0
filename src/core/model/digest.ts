import type { Instant, Position } from './records';
import type { Json } from './findings';

/** The records of a run that say the same thing. */
export interface Cluster {
  template: string;
  /** The most severe among them; null if none has a level. */
  level: string | null;
  count: number;
  /** The earliest. */
  first: Position & { time: Instant | null; message: string };
}

/** What a run complained of, small enough to hold beside another run's. */
export interface Digest {
  /** Errors and warnings in logs and journals. */
  messages: Cluster[];
  /** Warning events; the template begins with the reason. */
  events: Cluster[];
  latency: Record<string, Json>[];
  /** There were too many records or templates, so only some were read. */
  thinned: boolean;
}
