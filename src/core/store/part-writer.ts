import type { Block } from '../artifacts/artifact';
import type { RecordBatch, RecordWriter, Sink, TextColumn } from '../formats/format';
import { stripAnsi } from '../formats/log/scan/ansi';
import type { DocumentKind, Problem } from '../model/files';
import type { Instant, Source } from '../model/records';
import type { PartLayout, RowSpan, SegmentLayout } from './layout';
import { findNewestFirst, movedRow, reverseRows } from './oldest-first';
import type { PackWriter } from './pack';
import type { PhraseScanner } from './phrase-scanner';
import { RecordBuffer, type ColumnArrays } from './record-buffer';
import { writeSegment } from './write-segment';

const ESCAPE = 0x1b;
const NEWLINE = 0x0a;
const LISTED_SKIPPED_LINES = 50;
const LISTED_PROBLEMS = 50;

/** What a thread keeps from one file to the next. */
export interface WriterTools {
  pack: PackWriter;
  arrays: ColumnArrays;
  scanner: PhraseScanner;
}

/** Takes what a reader makes of a file, or of one range of it, and writes it to a pack. */
export class PartWriter implements Sink {
  private readonly part: PartLayout;
  private readonly documents = new Map<string, string[]>();
  private readonly buffers: Partial<Record<Source, RecordBuffer>> = {};
  /** The one that holds unwritten records. They all share the thread's arrays. */
  private buffer: RecordBuffer | undefined;
  /** Offsets and phrase numbers, in turn, that no segment has taken yet. Null until a scan. */
  private phraseHits: number[] | null = null;

  constructor(private readonly tools: WriterTools) {
    this.part = emptyPart(tools.pack.name);
  }

  records(source: Source): RecordWriter {
    if (this.buffer !== this.buffers[source]) this.buffer?.flush();
    this.buffers[source] ??= new RecordBuffer(source, this.tools.arrays, (b) => this.batch(b));
    return (this.buffer = this.buffers[source]);
  }

  batch(batch: RecordBatch): void {
    if (batch.count === 0) return;
    const reversed = findNewestFirst(batch);
    const phrases = this.phraseHits && this.writePhraseHits(batch, this.phraseHits, reversed);
    const firstLine = batch.line[0]!;
    if (reversed.length > 0) reverseRows(batch, reversed);
    const segment = writeSegment(this.tools.pack, batch, firstLine);
    if (phrases) segment.phrases = phrases;
    if (reversed[0]) {
      segment.reversed = reversed[0][1] - reversed[0][0] === batch.count ? 'all' : 'some';
    }
    this.part.node ??= firstValue(batch.text.node) ?? null;
    this.part.segments.push(segment);
  }

  document<Data>(kind: DocumentKind<Data>, line: number, data: Data): void {
    const list = this.documents.get(kind.name) ?? [];
    list.push(JSON.stringify({ line, data }));
    this.documents.set(kind.name, list);
  }

  countItems(count: number): void {
    this.part.items += count;
  }

  countLines(count: number): void {
    this.part.lineCount += count;
  }

  skipLine(line: number, cause: string): void {
    let skipped = this.part.skipped.find((entry) => entry.cause === cause);
    if (!skipped) this.part.skipped.push((skipped = { cause, count: 0, lines: [] }));
    if (skipped.count++ < LISTED_SKIPPED_LINES) skipped.lines.push(line);
  }

  problem(message: string, line?: number, kind?: Problem['kind']): void {
    if (this.part.problems.length === LISTED_PROBLEMS) return;
    this.part.problems.push({ line: line ?? null, message, ...(kind && { kind }) });
  }

  noteDate(time: Instant): void {
    if (Number.isFinite(time)) this.part.notedDate ??= time;
  }

  noteZone(offsetMinutes: number): void {
    this.part.notedZone ??= offsetMinutes;
  }

  /** Call it on each block of whole lines, before the reader sees the block. */
  scanForPhrases({ bytes, offset }: Block): void {
    const hits = (this.phraseHits ??= []);
    const { scanner } = this.tools;
    for (let start = 0; start < bytes.length;) {
      // Colour codes fall inside phrases, so a line that has any is scanned without them.
      const escape = bytes.indexOf(ESCAPE, start);
      const coloured = escape < 0 ? bytes.length : bytes.lastIndexOf(NEWLINE, escape) + 1;
      const base = offset + start;
      scanner.scan(bytes.subarray(start, coloured), (at, phrase) => hits.push(base + at, phrase));
      if (escape < 0) return;
      start = bytes.indexOf(NEWLINE, escape) + 1 || bytes.length;
      const plain = Buffer.from(stripAnsi(bytes.toString('utf8', coloured, start)));
      scanner.scan(plain, (_, phrase) => hits.push(offset + escape, phrase));
    }
  }

  finish(bytes: number): PartLayout {
    this.buffer?.flush();
    for (const [kind, list] of this.documents) {
      this.part.documents[kind] = this.tools.pack.append(`[${list.join(',')}]`);
    }
    return { ...this.part, bytes };
  }

  private writePhraseHits(
    batch: RecordBatch,
    hits: number[],
    reversed: readonly RowSpan[],
  ): SegmentLayout['phrases'] {
    const pairs: number[] = [];
    const present = new Set<number>();
    const note = (phrase: number, asRead: number): void => {
      const row = movedRow(asRead, reversed);
      if (pairs.at(-1) !== row || pairs.at(-2) !== phrase) pairs.push(phrase, row);
      present.add(phrase);
    };
    let taken = 0;
    for (let row = 0; row < batch.count && taken < hits.length; row++) {
      const start = batch.offset[row]!;
      const end = start + batch.length[row]!;
      for (; taken < hits.length && hits[taken]! < end; taken += 2) {
        if (hits[taken]! >= start) note(hits[taken + 1]!, row);
      }
    }
    hits.splice(0, taken);
    for (const [row, text] of batch.storedText ?? []) {
      this.tools.scanner.scan(text, (_, phrase) => note(phrase, row));
    }
    const blob = pairs.length > 0 ? this.tools.pack.append(Uint16Array.from(pairs)) : null;
    return { present: [...present], hits: blob };
  }
}

function firstValue(column: TextColumn | string | undefined): string | undefined {
  return typeof column === 'object' ? column.values.toString().split('\n', 2)[1] : column;
}

export function emptyPart(pack: string): PartLayout {
  return {
    pack,
    lineCount: 0,
    bytes: 0,
    items: 0,
    segments: [],
    documents: {},
    skipped: [],
    problems: [],
    notedDate: null,
    notedZone: null,
    node: null,
  };
}
