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
