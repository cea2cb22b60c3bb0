import type { Format, FormatInput, Head, Sink } from '../format';
import { BareEntries, holdsManagerStatement } from '../log/bare-entries';
import { decodeLog } from '../log/decode';
import { lineText, visitLines } from '../log/lines';
import { Output } from '../log/output';
import { Line, scanLine } from '../log/scan';
import { stripAnsi } from '../log/scan/ansi';
import { isManagerLine } from '../log/units';
import { isWrapping, readOtherLine } from './markers';

const LINES_TO_JUDGE = 60;
const LONGEST_BANNER = 2;

/**
 * `journalctl -o cat` of a unit that says little itself. Any other is read as a log, in which the
 * manager's lines are found too, but not put in order.
 */
export const catJournal: Format = {
  name: 'journal',
  id: 'journal-cat',
  recognises,
  read,
  decode: decodeLog,
};

function recognises(head: Head): boolean {
  if (!head.complete || !holdsManagerStatement(head)) return false;
  const lines = stripAnsi(head.text)
    .split(/\r?\n/)
    .filter((line) => !isWrapping(line));
  const first = lines.slice(0, LINES_TO_JUDGE);
  // A console log that quotes a journal has its own lines at both ends.
  return (
    first.slice(0, LONGEST_BANNER + 1).some(isManagerLine) &&
    isManagerLine(lines.at(-1)!) &&
    first.filter(isManagerLine).length > first.length / 2
  );
}

async function read(input: FormatInput, sink: Sink): Promise<void> {
  const output = new Output('journal', input.head, sink);
  const entries = new BareEntries(input.head);
  const line = new Line(false);
  await visitLines(input, sink, (physical) => {
    const text = lineText(physical);
    if (isWrapping(text)) return readOtherLine(text, physical.number, sink);
    scanLine(line, physical.bytes, physical.start, physical.end);
    entries.claim(line);
    line.isJournalEntry = true;
    output.add(physical, line);
  });
}
