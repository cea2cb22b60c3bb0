import type { Content } from '../../model/records';
import type { Format, FormatInput, Head, Sink } from '../format';
import { decodeContent } from '../log/decode';
import { separatingGlued } from '../log/glued';
import { lineText, visitLines, type PhysicalLine } from '../log/lines';
import { Output } from '../log/output';
import { Line, scanLine, scanText } from '../log/scan';
import { stripAnsi } from '../log/scan/ansi';
import { isBlank, SPACE } from '../log/scan/bytes';
import { isJournalMarker, isWrapping, readOtherLine } from './markers';

const LINES_TO_JUDGE = 60;
const LONGEST_BANNER = 12;
/** A line with a time is more likely another program's than a banner, and a journal would skip it. */
const WEIGHT_OF_DATED_LINE = 6;
const MAY_HOLD_TIME = /\d:\d\d|\d\.\d{3}|\d{10}/;
const SYSTEMCTL_STATUS = /^ {2,}Loaded: /;

const doubtful = new Line(false);
const trusting = new Line(true);

/** journalctl's `short*` output, and syslog files. */
export const textJournal: Format = {
  name: 'journal',
  id: 'journal-text',
  recognises,
  read,
  decode,
  startsRecord: (text) => scanText(trusting, text).isJournalEntry,
};

function recognises({ text }: Head): boolean {
  let [entries, likelyEntries, markers, banner, others] = [0, 0, 0, 0, 0];
  for (const physical of text.split('\n', LINES_TO_JUDGE)) {
    const line = stripAnsi(physical);
    // Most lines of a dump's thousands of YAML files end here.
    if (line.startsWith('  ')) {
      if (SYSTEMCTL_STATUS.test(line)) return false;
      continue;
    }
    const scanned = MAY_HOLD_TIME.test(line) ? scanText(trusting, line) : undefined;
    if (scanned?.isJournalEntry && !scanned.isPrefixed) {
      likelyEntries++;
      if (scanText(doubtful, line).isJournalEntry) entries++;
    } else if (isJournalMarker(line)) markers++;
    else if (isWrapping(line) || line.startsWith(' ')) continue;
    else if (likelyEntries > 0) others++;
    else banner += Number.isNaN(scanned?.time.value ?? NaN) ? 1 : WEIGHT_OF_DATED_LINE;
    if (banner > LONGEST_BANNER) return false;
  }
  if (entries === 0) return markers > 0 && banner + others <= likelyEntries;
  return others <= Math.max(1, likelyEntries / 3) && banner <= likelyEntries + 2;
}

async function read(input: FormatInput, sink: Sink): Promise<void> {
  const output = new Output('journal', input.head, sink);
  const line = new Line(true);
  let isInEntry = false;
  const visit = (physical: PhysicalLine): void => {
    const { bytes, start, end } = physical;
    scanLine(line, bytes, start, end);
    if (line.isJournalEntry) {
      output.add(physical, line);
      isInEntry = true;
    } else if (isBlank(bytes, start, end)) {
      return;
    } else if (bytes[start]! <= SPACE) {
      // journalctl indents the further lines of a message, and of its own hints.
      if (isInEntry) output.records.extend(physical.endOffset);
    } else {
      readOtherLine(lineText(physical), physical.number, sink);
      isInEntry = false;
    }
  };
  try {
    await visitLines(input, sink, separatingGlued(sink, visit));
  } finally {
    output.finish();
  }
}

function decode(text: string): Content {
  const [head = '', ...rest] = text.split('\n');
  const line = scanText(trusting, head);
  const indent = new RegExp(`^ {0,${line.payload}}`);
  const more = rest.map((each) => `\n${stripAnsi(each).replace(indent, '')}`).join('');
  const content = decodeContent(line, more);
  if (!Number.isNaN(line.time.monotonic)) {
    content.fields.__MONOTONIC_TIMESTAMP = String(Math.round(line.time.monotonic * 1000));
  }
  return content;
}
