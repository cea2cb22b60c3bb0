import { stripAnsi } from './ansi';
import { skipPadding } from './bytes';
import { scanEnvelopes } from './envelopes';
import { scanHeader } from './headers';
import { Line } from './line';
import { scanPrefixes, skipJobAndStep } from './prefixes';

export { Line };

/**
 * Finds the layers of one line, which must be free of ANSI codes. The byte at `end` must be a line
 * end or lie outside the buffer: the scanners rely on it to stop.
 */
export function scanLine(line: Line, bytes: Buffer, start: number, end: number): void {
  const first = skipPadding(bytes, start);
  line.reset(bytes, end);
  line.payload = scanEnvelopes(line, scanPrefixes(line, first));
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

const wrapped = new Line(false);

/** A line less what a CI system, kubectl or a container runtime put before it. */
export function unwrap(text: string): string {
  return scanText(wrapped, text).text(wrapped.payload);
}

/** Scans the message of a structured journal entry, whose envelope gave this time. */
export function scanMessage(line: Line, message: string, microseconds: number): void {
  const bytes = Buffer.from(message);
  line.reset(bytes, bytes.length);
  line.stamp.setUtc(microseconds);
  line.time.take(line.stamp);
  line.time.entry = line.time.value;
  line.isJournalEntry = true;
  line.payload = 0;
  scanHeader(line);
}
