import type { Sink } from '../format';
import type { PhysicalLine } from './lines';
import { Line, scanLine } from './scan';
import { BACKSLASH, COLON, CR, hasText, isDigit, isUpperCase, SPACE } from './scan/bytes';

const CLOCK_BYTES = '00:00:00'.length;
/** How far into a line its own time of day may lie. */
const LAST_CLOCK_COLUMN = 48;
const LEAD_BYTES = 8;

type Visit = (line: PhysicalLine) => void;

/**
 * A writer that dies in mid-line is followed by one that starts on that same line. The second is
 * known by a header like the file's own in the middle of a word, where no quotation begins.
 */
export function separatingGlued(sink: Sink, visit: Visit): Visit {
  const scanned = new Line(false);
  /** Of the first colon of a line's time. */
  let column = -1;

  function startsLine({ bytes, start, end }: PhysicalLine, at: number): boolean {
    if (at <= start || !endsMidWord(bytes, at)) return false;
    scanLine(scanned, bytes, at, end);
    if (Number.isNaN(scanned.time.value)) return false;
    if (scanned.isJournalEntry || scanned.stream !== '' || scanned.syntax === 'klog') return true;
    // A bare stamp may also be part of a name.
    const isHeader = !isDigit(bytes[at]) || bytes[scanned.message - 1]! <= SPACE;
    return isHeader && hasSameLead(bytes, start, at);
  }

  function gluedAt(line: PhysicalLine): number {
    const { bytes, start, end } = line;
    if (column < 0 || !isClock(bytes, start + column)) {
      const first = findClock(bytes, start, Math.min(end, start + LAST_CLOCK_COLUMN));
      if (first < 0) return -1;
      // The cut fell inside the header.
      if (column >= 0 && startsLine(line, first - column)) return first - column;
      column = first - start;
    }
    const own = start + column;
    // A restart takes time, which spares a busy log nearly all of the search.
    const nextLine = end + (bytes[end] === CR ? 2 : 1);
    if (isSameSecond(bytes, own, nextLine + column)) return -1;
    // Every time of day covers one of these bytes, so the rest need no look.
    for (let at = own + CLOCK_BYTES; at < end; at += CLOCK_BYTES) {
      if ((bytes[at]! - 0x30) >>> 0 > COLON - 0x30) continue;
      const clock = findClock(bytes, at - 5, at + 3);
      if (clock < 0 || isSameSecond(bytes, own, clock)) continue;
      if (startsLine(line, clock - column)) return clock - column;
    }
    return -1;
  }

  return (line) => {
    // Where colour codes were taken out, a place in the line is no place in the file.
    if (line.end - line.start !== line.endOffset - line.offset) return visit(line);
    for (let at = gluedAt(line); at >= 0; at = gluedAt(line)) {
      const offset = line.offset + at - line.start;
      sink.problem(
        'A line is cut short and the next is joined to it. Both were read.',
        line.number,
      );
      visit({ ...line, bytes: line.bytes.subarray(0, at), end: at, endOffset: offset });
      line.start = at;
      line.offset = offset;
    }
    visit(line);
  };
}

function isClock(bytes: Buffer, at: number): boolean {
  return bytes[at] === COLON && bytes[at + 3] === COLON;
}

function isSameSecond(bytes: Buffer, first: number, second: number): boolean {
  if (second + 5 >= bytes.length) return false;
  for (let at = 5; at > 0; at--) if (bytes[first + at] !== bytes[second + at]) return false;
  return true;
}

function findClock(bytes: Buffer, from: number, to: number): number {
  for (let at = from; at < to; at++) if (isClock(bytes, at)) return at;
  return -1;
}

/** `\n` and rsyslog's `#012` end in a letter or digit too, but stand for a line end in a message. */
function endsMidWord(bytes: Buffer, end: number): boolean {
  const last = bytes[end - 1]!;
  if (last !== 0 && !isDigit(last) && !isUpperCase(last & ~0x20)) return false;
  return bytes[end - 2] !== BACKSLASH && !hasText(bytes, end - 4, '#01');
}

function hasSameLead(bytes: Buffer, first: number, second: number): boolean {
  return bytes.compare(bytes, first, first + LEAD_BYTES, second, second + LEAD_BYTES) === 0;
}
