import type { Content } from '../../model/records';
import type { Format, FormatInput, Sink } from '../format';
import type { Fields } from '../log/json';
import type { Extent } from '../log/output';
import { unwrap } from '../log/scan';
import { stripAnsi } from '../log/scan/ansi';
import { CR, LF, skipPadding } from '../log/scan/bytes';
import { decodeEntry, decodeJsonEntry, EntryOutput, isEntry } from './entry';
import { readOtherLine } from './markers';

const FIELD = /^([A-Z_][A-Z\d_]{0,63})(?:=|$)/;
const SIZE_BYTES = 8;
const LARGEST_FIELD = 64 * 1024 * 1024;

/** `journalctl -o export`: `KEY=value` lines, or a key, a size and raw bytes. */
export const exportJournal: Format = {
  name: 'journal',
  id: 'journal-export',
  recognises({ text }) {
    const start = text.slice(0, 4096);
    if (!start.includes('__REALTIME_TIMESTAMP')) return false;
    return start.split('\n').some((line) => /^__REALTIME_TIMESTAMP=\d/.test(unwrap(line)));
  },
  read,
  decode,
};

async function read(input: FormatInput, sink: Sink): Promise<void> {
  const reader = new ExportReader(new EntryOutput(input.head, sink), sink);
  let rest: Buffer = Buffer.alloc(0);
  let end = 0;
  try {
    for await (const block of input.lines()) {
      const bytes = Buffer.concat([rest, block.bytes]);
      end = block.offset + block.bytes.length;
      rest = bytes.subarray(reader.read(bytes, end - bytes.length));
    }
  } finally {
    reader.finish(rest.length > 0);
  }
}

function decode(text: string): Content {
  if (text.startsWith('{')) return decodeJsonEntry(text);
  const entry: Fields = {};
  for (const line of text.split('\n').map(unwrap)) {
    const [prefix = '', key] = FIELD.exec(line) ?? [];
    if (key) entry[key] ??= line.slice(prefix.length);
  }
  return decodeEntry(entry);
}

class ExportReader {
  private line = 1;
  private open: (Extent & { entry: Fields; hasRawField: boolean }) | undefined;

  constructor(
    private readonly output: EntryOutput,
    private readonly sink: Sink,
  ) {}

  /** Returns how many bytes it used: a raw field may run on into the next block. */
  read(bytes: Buffer, offset: number): number {
    let at = 0;
    while (at < bytes.length) {
      const start = skipPadding(bytes, at);
      const lineFeed = bytes.indexOf(LF, start);
      const lineEnd = lineFeed < 0 ? bytes.length : lineFeed;
      const hasCr = bytes[lineEnd - 1] === CR;
      const written = stripAnsi(bytes.toString('utf8', start, hasCr ? lineEnd - 1 : lineEnd));
      const text = FIELD.test(written) ? written : unwrap(written);
      const [prefix, key] = FIELD.exec(text) ?? [];
      let end = hasCr ? lineEnd - 1 : lineEnd;
      let next = lineEnd + 1;

      if (text === '') this.closeEntry();
      else if (!prefix || !key) readOtherLine(text, this.line, this.sink);
      else if (prefix !== key)
        this.addField(key, text.slice(prefix.length), offset + start, offset + end);
      else {
        const raw = readRawValue(bytes, next, hasCr);
        if (raw === 'incomplete') return at;
        if (raw === 'invalid') this.sink.skipLine(this.line, 'a journal field with no valid size');
        else {
          end = raw.end;
          next = end + (hasCr ? 2 : 1);
          this.addField(key, raw.value, offset + start, offset + end).hasRawField = true;
        }
      }
      for (let lf = lineFeed; lf >= 0 && lf < next; lf = bytes.indexOf(LF, lf + 1)) this.line++;
      at = next;
    }
    return bytes.length;
  }

  finish(isCut: boolean): void {
    if (isCut) this.sink.skipLine(this.line, 'a journal field that is cut short');
    this.closeEntry();
    this.output.finish();
    this.sink.countLines(this.line - 1);
  }

  private addField(
    key: string,
    value: string,
    offset: number,
    endOffset: number,
  ): { hasRawField: boolean } {
    // Every entry starts with its cursor, so a lost blank line merges nothing.
    if (key === '__CURSOR') this.closeEntry();
    this.open ??= { number: this.line, offset, endOffset, entry: {}, hasRawField: false };
    this.open.entry[key] ??= value;
    this.open.endOffset = endOffset;
    return this.open;
  }

  private closeEntry(): void {
    const { open } = this;
    if (!open) return;
    this.open = undefined;
    if (!isEntry(open.entry)) return this.sink.skipLine(open.number, 'not a journal entry');
    this.output.add(open, open.entry, open.hasRawField ? JSON.stringify(open.entry) : undefined);
  }
}

/** A little-endian size, then that many bytes. Conversion to CRLF also reaches into both. */
function readRawValue(
  bytes: Buffer,
  start: number,
  isCrlf: boolean,
): { value: string; end: number } | 'incomplete' | 'invalid' {
  let at = start;
  const take = (count: number): Buffer | undefined => {
    if (at + count > bytes.length) return undefined;
    if (!isCrlf) return bytes.subarray(at, (at += count));
    const taken = Buffer.alloc(count);
    for (let i = 0; i < count; i++) {
      if (bytes[at] === CR && bytes[at + 1] === LF) at++;
      taken[i] = bytes[at++] ?? 0;
    }
    return at > bytes.length ? undefined : taken;
  };
  const size = take(SIZE_BYTES)?.readBigUInt64LE();
  if (size === undefined) return 'incomplete';
  if (size > LARGEST_FIELD) return 'invalid';
  const value = take(Number(size));
  return value && at < bytes.length ? { value: value.toString(), end: at } : 'incomplete';
}
