import type { Content } from '../../model/records';
import type { Format, FormatInput, Sink } from '../format';
import type { Fields } from '../log/json';
import { lineText, visitLines } from '../log/lines';
import type { Extent } from '../log/output';
import { unwrap } from '../log/scan';
import { decodeEntry, EntryOutput } from './entry';
import { readOtherLine } from './markers';

/** An entry's heading ends in its cursor, which holds both of its clocks in hexadecimal. */
const CURSOR = / \[(s=[\da-f]{32};i=[\da-f]+;b=[\da-f]{32};m=([\da-f]+);t=([\da-f]+)[;=\w]*)\]/;
const FIELD = /^ {4}([A-Z_][A-Z\d_]{0,63})=/;
const LINES_TO_FIRST_ENTRY = 12;
const MOST_FIELD_LINES = 100_000;

/** `journalctl -o verbose`: a dated heading, then indented `KEY=value` lines. */
export const verboseJournal: Format = {
  name: 'journal',
  id: 'journal-verbose',
  recognises({ text }) {
    if (!text.slice(0, 4096).includes(' [s=')) return false;
    const lines = text.split('\n', LINES_TO_FIRST_ENTRY + 1).map(unwrap);
    return lines.some((line, index) => CURSOR.test(line) && FIELD.test(lines[index + 1] ?? ''));
  },
  read,
  decode: (text): Content => decodeEntry(fieldsIn(text.split('\n').map(unwrap))),
};

async function read(input: FormatInput, sink: Sink): Promise<void> {
  const output = new EntryOutput(input.head, sink);
  let open: (Extent & { lines: string[] }) | undefined;
  const close = (): void => {
    if (open) output.add(open, fieldsIn(open.lines));
    open = undefined;
  };
  try {
    await visitLines(input, sink, (physical) => {
      const text = unwrap(lineText(physical));
      if (open && text.startsWith(' ') && open.lines.length < MOST_FIELD_LINES) {
        open.lines.push(text);
        open.endOffset = physical.endOffset;
        return;
      }
      close();
      if (CURSOR.test(text)) open = { ...physical, lines: [text] };
      else readOtherLine(text, physical.number, sink);
    });
  } finally {
    close();
    output.finish();
  }
}

function fieldsIn([heading = '', ...lines]: string[]): Fields {
  const [, cursor, monotonic = '', realtime = ''] = CURSOR.exec(heading) ?? [];
  const entry: Record<string, string | undefined> = {
    __CURSOR: cursor,
    __MONOTONIC_TIMESTAMP: String(parseInt(monotonic, 16)),
    __REALTIME_TIMESTAMP: String(parseInt(realtime, 16)),
  };
  let [key, indent] = ['', 0];
  for (const line of lines) {
    const [prefix, name] = FIELD.exec(line) ?? [];
    if (prefix && name) [key, indent] = [name, prefix.length];
    // A value's further lines are set under its first.
    if (key) entry[key] = (name ? '' : `${entry[key]}\n`) + line.slice(indent);
  }
  return entry;
}
