import type { Span, Tone } from './charts';
import type { Evidence } from './findings';
import type { Instant, Position } from './records';
import { maskSecrets } from './secrets';
import { shorten } from './text';

const EXCERPT_LENGTH = 300;

/** Makes evidence of a record, an Event or any other line of the run. */
export function cite(
  seen: Position & { time?: Instant | null; message?: string },
  label: string,
): Evidence {
  const { file, line, time = null, message } = seen;
  if (message === undefined) return { file, line, time, label };
  // Masked first: what shows a value to be secret may lie beyond the cut.
  return { file, line, time, label, excerpt: shorten(maskSecrets(message), EXCERPT_LENGTH) };
}

/** The place alone, so that a link does not carry a whole record with it. */
export function pointAt(seen: Position): Position;
export function pointAt(seen: Position | null | undefined): Position | undefined;
export function pointAt(seen: Position | null | undefined): Position | undefined {
  return seen ? { file: seen.file, line: seen.line } : undefined;
}

/** A moment in a chart, which opens its line. */
export function markAt(seen: Position | undefined, from: Instant, label: string, tone: Tone): Span {
  return { label, from, to: null, tone, at: pointAt(seen) };
}

export type Labelled = [seen: Parameters<typeof cite>[0] | null | undefined, label: string];

/** Cites those of the lines that exist. */
export function citeEach(lines: readonly Labelled[]): Evidence[] {
  return lines.flatMap(([seen, label]) => (seen ? cite(seen, label) : []));
}
