import type { FormatInput, Sink } from '../format';
import { stripAnsi } from './scan/ansi';
import { CR, ESC, LF, skipPadding } from './scan/bytes';

/** A line of a file. One object is reused for all, and its bytes are valid only during a visit. */
export interface PhysicalLine {
  /** Holds the line from `start` to `end`, less its ANSI codes. */
  bytes: Buffer;
  start: number;
  end: number;
  number: number;
  /** Where the line lies in the file, less its line end. */
  offset: number;
  endOffset: number;
}

/** Visits every line that is not empty, and tells the sink how many there were. */
export async function visitLines(
  input: FormatInput,
  sink: Sink,
  visit: (line: PhysicalLine) => void,
): Promise<void> {
  const line = { bytes: input.head.bytes, start: 0, end: 0, number: 1, offset: 0, endOffset: 0 };
  try {
    for await (const { bytes, offset } of input.lines()) visitBlock(bytes, offset, line, visit);
  } finally {
    sink.countLines(line.number - 1);
  }
}

function visitBlock(
  bytes: Buffer,
  offset: number,
  line: PhysicalLine,
  visit: (line: PhysicalLine) => void,
): void {
  let escape = bytes.indexOf(ESC);
  for (let next = 0; next < bytes.length;) {
    const start = skipPadding(bytes, next);
    const lineFeed = bytes.indexOf(LF, start);
    let end = lineFeed < 0 ? bytes.length : lineFeed;
    next = end + 1;
    while (end > start && bytes[end - 1] === CR) end--;
    line.offset = offset + start;
    line.endOffset = offset + end;
    if (escape >= 0 && escape < end) {
      // Latin-1 keeps every byte, also of a character that a runtime cut in two.
      line.bytes = Buffer.from(stripAnsi(bytes.toString('latin1', start, end)), 'latin1');
      line.start = 0;
      line.end = line.bytes.length;
      escape = bytes.indexOf(ESC, end);
    } else {
      line.bytes = bytes;
      line.start = start;
      line.end = end;
    }
    if (line.end > line.start) visit(line);
    if (lineFeed >= 0) line.number++;
  }
}

/** A copy that stays valid after the visit. */
export function keepLine(line: PhysicalLine): PhysicalLine {
  const bytes = Buffer.from(line.bytes.subarray(line.start, line.end));
  return { ...line, bytes, start: 0, end: bytes.length };
}

export function lineText({ bytes, start, end }: PhysicalLine): string {
  return bytes.toString('utf8', start, end);
}
