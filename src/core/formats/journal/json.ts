import type { Format, FormatInput, Head, Sink } from '../format';
import { parseObject } from '../log/json';
import { lineText, visitLines, type PhysicalLine } from '../log/lines';
import type { Extent } from '../log/output';
import { unwrap } from '../log/scan';
import { decodeJsonEntry, EntryOutput, isEntry, parseJsonEntry } from './entry';
import { readOtherLine } from './markers';

const LINES_TO_FIRST_ENTRY = 12;
const LINES_TO_OWN_KEY = 100;
const OPENING = /^[^\w{]{0,20}(?:data: )?\{/;
const OWN_KEY = /"__(?:REALTIME_TIMESTAMP|CURSOR)" ?:/;
const MOST_FIELD_LINES = 100_000;
const CUT_ENTRY = 'a journal entry that is cut short or is not JSON';

/** `journalctl -o json`, and its `json-pretty`, `json-seq` and `json-sse` forms. */
export const jsonJournal: Format = {
  name: 'journal',
  id: 'journal-json',
  recognises,
  read,
  decode: decodeJsonEntry,
  startsRecord: (line) => line.startsWith('{'),
};

function recognises({ text }: Head): boolean {
  if (!text.includes('__REALTIME_TIMESTAMP') && !text.includes('__CURSOR')) return false;
  const lines = text.split('\n', LINES_TO_FIRST_ENTRY + LINES_TO_OWN_KEY).map(unwrap);
  const first = lines.slice(0, LINES_TO_FIRST_ENTRY).findIndex((line) => OPENING.test(line));
  return first >= 0 && lines.slice(first).some((line) => OWN_KEY.test(line));
}

async function read(input: FormatInput, sink: Sink): Promise<void> {
  const reader = new JsonReader(new EntryOutput(input.head, sink), sink);
  try {
    await visitLines(input, sink, (line) => reader.read(line));
  } finally {
    reader.finish();
  }
}

class JsonReader {
  /** An indented entry, until its closing brace. Entries hold no objects of their own. */
  private open: (Extent & { lines: string[] }) | undefined;

  constructor(
    private readonly output: EntryOutput,
    private readonly sink: Sink,
  ) {}

  read(physical: PhysicalLine): void {
    const written = lineText(physical);
    const text = (/^[{\s]/.test(written) ? written : unwrap(written)).trim();
    if (text === '{' || text === '[{') {
      this.dropOpenEntry();
      this.open = { ...physical, lines: ['{'] };
    } else if (this.open) {
      this.open.lines.push(text);
      if (text.startsWith('}')) this.closeEntry(this.open, physical.endOffset);
      else if (this.open.lines.length > MOST_FIELD_LINES) this.dropOpenEntry();
    } else if (text.includes('{"') || text.startsWith('{')) {
      this.readWholeLine(physical, text);
    } else {
      readOtherLine(text, physical.number, this.sink);
    }
  }

  finish(): void {
    this.dropOpenEntry();
    this.output.finish();
  }

  private readWholeLine(physical: PhysicalLine, text: string): void {
    const entry = parseJsonEntry(text);
    if (isEntry(entry)) return this.output.add(physical, entry);
    this.sink.skipLine(physical.number, entry ? 'not a journal entry' : CUT_ENTRY);
    // A whole entry may be glued to a cut one. Quotes are escaped in strings, so `{"` starts it.
    const glued = text.slice(Math.max(1, text.lastIndexOf('{"')));
    const rescued = entry ? undefined : parseObject(glued);
    if (isEntry(rescued)) this.output.add(physical, rescued, glued);
  }

  private closeEntry(open: Extent & { lines: string[] }, endOffset: number): void {
    const entry = parseJsonEntry(open.lines.join(''));
    if (!isEntry(entry)) return this.dropOpenEntry();
    this.output.add({ ...open, endOffset }, entry);
    this.open = undefined;
  }

  private dropOpenEntry(): void {
    if (this.open) this.sink.skipLine(this.open.number, CUT_ENTRY);
    this.open = undefined;
  }
}
