import { stripAnsi } from './ansi';
import { skipPadding } from './bytes';
import { scanEnvelope } from './envelopes';
import { scanHeader } from './headers';
import type { Line } from './line';
import { scanPrefixes, skipJobAndStep } from './prefixes';

export { Line } from './line';

/**
 * Finds the layers of one line, which must be free of ANSI codes. The byte at `end` must be a line
 * end or lie outside the buffer: the scanners rely on it to stop.
 */
export function scanLine(line: Line, bytes: Buffer, start: number, end: number): void {
  const first = skipPadding(bytes, start);
  line.reset(bytes, end);
  line.payload = scanEnvelope(line, scanPrefixes(line, first));
  scanHeader(line);
  if (line.syntax !== 'plain' || line.payload !== first || line.bytes !== bytes) return;
  const afterStep = skipJobAndStep(line, first);
  if (afterStep >= 0) scanLine(line, bytes, afterStep, end);
}

export function scanText(line: Line, text: string): Line {
  const bytes = Buffer.from(stripAnsi(text.endsWith('\r') ? text.slice(0, -1) : text));
  scanLine(line, bytes, 0, bytes.length);
  return line;
}

/** Scans the message of a structured journal entry, whose envelope gave this time. */
export function scanMessage(line: Line, message: string, microseconds: number): void {
  const bytes = Buffer.from(message);
  line.reset(bytes, bytes.length);
  line.stamp.setUtc(microseconds);
  line.time.take(line.stamp);
  line.payload = 0;
  scanHeader(line);
}
