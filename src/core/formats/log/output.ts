import type { Source, TextField } from '../../model/records';
import type { Head, RecordWriter, Sink } from '../format';
import { lineFingerprint } from './fingerprint';
import { logOrigin, type Origin } from './origin';
import type { Line } from './scan';
import { FileTimes } from './times';
import { unitOfEntry } from './units';

type Column = ReturnType<RecordWriter['column']>;

/** Where a record lies in its file. */
export interface Extent {
  number: number;
  offset: number;
  endOffset: number;
}

/** Writes scanned lines as records, with what the file's path adds to them. */
export class Output {
  readonly records: RecordWriter;
  private readonly origin: Origin;
  private readonly times: FileTimes;
  private readonly columns: Partial<Record<TextField, Column>> = {};

  constructor(source: Source, head: Head, sink: Sink) {
    this.records = sink.records(source);
    this.origin = logOrigin(head.path);
    this.times = new FileTimes(head, sink);
    for (const [field, value] of Object.entries(this.origin) as [TextField, string?][]) {
      if (value) this.records.fill(field, value);
    }
  }

  /** `unit` is the entry's own field, where it has one. */
  add({ number, offset, endOffset }: Extent, line: Line, unit?: string): void {
    const { records, times, columns } = this;
    times.advance(line.time);
    // The line before an entry may be of any age, so an entry borrows no time.
    const isUntimed = line.isJournalEntry && !times.isOwn;
    const time = isUntimed ? NaN : times.time;
    records.add(number, offset, endOffset - offset, time, isUntimed ? 0 : times.flags);
    // Spelled out, because a look-up by a varying key is slow on this path.
    if (line.level) (columns.level ??= records.column('level')).set(line.level);
    if (line.host) (columns.node ??= records.column('node')).set(line.host);
    if (line.tag) (columns.program ??= records.column('program')).set(line.tag);
    if (line.isJournalEntry) {
      records.setEntry(lineFingerprint(line), line.time.entry);
      (columns.unit ??= records.column('unit')).set(unit ?? unitOfEntry(line, this.origin.unit));
    }
    if (line.pod) this.describe({ pod: line.pod, container: line.container });
  }

  /** Sets more of the last record's columns. */
  describe(origin: Origin): void {
    for (const field of ['node', 'namespace', 'pod', 'container'] as const) {
      if (origin[field]) (this.columns[field] ??= this.records.column(field)).set(origin[field]);
    }
  }

  finish(): void {
    this.times.finish();
  }
}
