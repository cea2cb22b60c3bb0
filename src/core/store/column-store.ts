import { LRUCache } from 'lru-cache';
import { formats } from '../formats';
import type { Format } from '../formats/format';
import { groupBy } from '../model/collections';
import type { DocumentKind, FileInfo, Problem, RunDocument } from '../model/files';
import type {
  Content,
  FullRecord,
  Instant,
  RecordId,
  Row,
  Source,
  TextField,
  TimeRange,
} from '../model/records';
import { clockSpans, inferClocks, type Clock } from './clock';
import { describeFile, describeUnread, partsWithBase } from './file-info';
import { withoutReprints } from './repeats/lines';
import {
  SEGMENT_ID_SPAN,
  type Alignment,
  type FileLayout,
  type Repeats,
  type SegmentLayout,
} from './layout';
import { PackReader } from './pack';
import { PickedRows } from './picked-rows';
import { countBy } from './query/aggregate';
import { toCondition, toTextTest } from './query/condition';
import { evaluate, type Searchable } from './query/evaluate';
import { inFileOrder, takePage } from './query/order';
import { parseQuery } from './query/parse';
import { listRows, type Matches } from './query/rows';
import { readStretch, readText, textAt, type MakeSeekable, type TextWindow } from './raw-text';
import { withoutRepeats } from './repeats/slices';
import { StoredSegment, spanning, type ColumnCache, type SegmentHome } from './segment';
import type { Columns, Filter, Segment, SegmentFilter, Store } from './store';

/** For rules and pages. Filters and counts read their columns anew each time. */
const COLUMN_CACHE_BYTES = 192 << 20;

export interface StoreContents {
  /** The folder of the packs. */
  folder: string;
  files: readonly FileLayout[];
  /** From listing and unpacking. */
  problems: readonly Problem[];
  /** The original of each file that is a copy. */
  duplicates: ReadonlyMap<string, string>;
  alignments: readonly Alignment[];
  repeats: readonly Repeats[];
  phrases: readonly string[];
  makeSeekable: MakeSeekable;
}

export interface StoredFile {
  layout: FileLayout;
  info: FileInfo;
  format: Format | undefined;
  clock: Clock;
  segments: StoredSegment[];
}

export class ColumnStore implements Store, Searchable {
  readonly files: FileInfo[];
  readonly range: TimeRange | null;
  readonly allSegments: StoredSegment[] = [];
  readonly phrases: readonly string[];
  private readonly byPath = new Map<string, StoredFile>();
  private readonly slices = new Map<StoredSegment, Segment[]>();
  private bySource: Map<Source, StoredSegment[]> | undefined;
  private readonly packs: PackReader;
  private readonly cache: ColumnCache = new LRUCache({ maxSize: COLUMN_CACHE_BYTES });
  private readonly documentsByKind = new Map<string, RunDocument<unknown>[]>();
  private readonly rowReaders = new LRUCache<StoredSegment, (index: number) => Row>({ max: 16 });

  constructor(readonly contents: StoreContents) {
    this.phrases = contents.phrases;
    this.packs = new PackReader(contents.folder);
    const clocks = inferClocks(contents.files, contents.alignments);
    for (const layout of withJournalsInOrder(contents.files, clocks)) {
      this.addFile(layout, clocks.get(layout)!);
    }
    this.files = contents.files.map(({ artifact }) => this.byPath.get(artifact.path)!.info);
    this.leaveOut(contents.repeats);
    for (const [path, problems] of groupBy(contents.problems, (problem) => problem.file)) {
      const info = this.byPath.get(path)?.info;
      const isArchive = (): boolean => this.files.some((f) => f.path.startsWith(`${path}!`));
      if (info) info.problems.unshift(...problems);
      else this.files.push(describeUnread(path, problems, isArchive()));
    }
    this.range = spanning(this.allSegments.map((segment) => segment.range));
  }

  leaveOut(repeats: readonly Repeats[]): void {
    for (const { file, segment: index, rows } of repeats) {
      const { info, segments } = this.byPath.get(file)!;
      const segment = segments[index]!;
      segment.repeats = rows;
      info.records -= segment.count - segment.countedRecords;
      info.repeatedRecords = (info.repeatedRecords ?? 0) + segment.count - segment.countedRecords;
    }
  }

  file(path: string): StoredFile | undefined {
    return this.byPath.get(path);
  }

  documents<Data>(kind: DocumentKind<Data>): RunDocument<Data>[] {
    let documents = this.documentsByKind.get(kind.name);
    if (!documents) {
      documents = [...this.byPath.values()].flatMap((file) => this.documentsIn(file, kind.name));
      this.documentsByKind.set(kind.name, documents);
    }
    return documents.slice() as RunDocument<Data>[];
  }

  async select(filter: Filter): Promise<RecordId[]> {
    return takePage(await this.matching(filter), 0, filter.limit ?? Infinity);
  }

  async selectInFileOrder(filter: Filter): Promise<RecordId[]> {
    return inFileOrder(await this.matching(filter), filter.limit ?? Infinity);
  }

  async search(query: string): Promise<RecordId[]> {
    return inFileOrder(await evaluate(this, parseQuery(query)), Infinity);
  }

  async selectColumns(filter: Filter): Promise<Columns[]> {
    const matches = await this.matching(filter);
    return matches.map(({ segment, rows }) => new PickedRows(segment, listRows(rows)));
  }

  async distinct(field: TextField, filter: Filter): Promise<string[]> {
    return countBy(await this.matching(filter), field).groups.flatMap(({ value }) => value ?? []);
  }

  row(id: RecordId): Row {
    const segment = this.findSegment(id);
    let reader = this.rowReaders.get(segment);
    if (!reader) this.rowReaders.set(segment, (reader = segment.rowReader()));
    return reader(id - segment.firstId);
  }

  async read(ids: readonly RecordId[]): Promise<FullRecord[]> {
    const records = new Map<RecordId, FullRecord>();
    for (const [segment, rows] of this.locate(ids)) {
      const rowAt = segment.rowReader();
      for await (const window of this.rowTexts(segment, rows)) {
        window.rows.forEach((index, position) => {
          const text = textAt(window, position);
          const { message, fields } = this.decode(segment, text);
          const record = Object.assign(rowAt(index), { text, message, fields });
          records.set(record.id, record);
        });
      }
    }
    return ids.map((id) => records.get(id)!);
  }

  async readTexts(ids: readonly RecordId[]): Promise<string[]> {
    const texts = new Map<RecordId, string>();
    for (const [segment, rows] of this.locate(ids)) {
      for await (const window of this.rowTexts(segment, rows)) {
        window.rows.forEach((row, at) => texts.set(segment.idAt(row), textAt(window, at)));
      }
    }
    return ids.map((id) => texts.get(id)!);
  }

  async find(filter: Filter): Promise<FullRecord[]> {
    return withoutReprints(await this.read(await this.select(filter)));
  }

  readLines(file: string, from: number, to: number): Promise<FullRecord[]> {
    const ids: RecordId[] = [];
    const segments = this.original(file)?.segments ?? [];
    segments.forEach((segment, index) => {
      if (segment.firstLine > to || (segments[index + 1]?.firstLine ?? Infinity) < from) return;
      for (const row of rowsOnLines(segment, from, to)) ids.push(segment.firstId + row);
    });
    return this.read(ids);
  }

  async readBytes(file: string, offset: number, length: number): Promise<Buffer> {
    const { artifact } = this.byPath.get(file)!.layout;
    return readStretch(await this.contents.makeSeekable(artifact), offset, length);
  }

  /** The last record that begins on or before a line. */
  recordAt(file: string, line: number): RecordId | null {
    const segment = this.original(file)?.segments.findLast((s) => s.firstLine <= line);
    if (!segment) return null;
    if (segment.layout.reversed) return segment.firstId + rowsOnLines(segment, 0, line).at(-1)!;
    return segment.firstId + firstAtLeast(segment.lines(), line + 1) - 1;
  }

  has(id: RecordId): boolean {
    const segment = this.allSegments[Math.floor(id / SEGMENT_ID_SPAN)];
    return segment !== undefined && id - segment.firstId < segment.count;
  }

  segments(filter: SegmentFilter = {}): Segment[] {
    const { source, file, from, to } = filter;
    const sourceTest = toTextTest(source ?? (() => true));
    const fileTest = toTextTest(file ?? (() => true));
    const inTime = (range: TimeRange | null): boolean =>
      (from === undefined || (range !== null && range.to >= from)) &&
      (to === undefined || (range !== null && range.from <= to));
    return this.candidates(filter)
      .filter((s) => sourceTest(s.source) && inTime(s.range) && fileTest(s.file))
      .flatMap((segment) => (segment.repeats.length > 0 ? this.listSlices(segment) : segment))
      .filter((s) => inTime(s.range));
  }

  resolveTime(file: string, time: Instant, flags: number): Instant {
    return this.byPath.get(file)?.clock.resolve(time, flags) ?? time;
  }

  isZoneAssumed(path: string): boolean {
    const file = this.byPath.get(path);
    return file !== undefined && file.clock.assumesZone(clockSpans(file.layout));
  }

  rowTexts(segment: StoredSegment, rows: ArrayLike<number>): AsyncIterable<TextWindow> {
    return readText(segment, rows, this.contents.makeSeekable);
  }

  decode(segment: StoredSegment, text: string): Content {
    try {
      return this.byPath.get(segment.file)?.format?.decode?.(text) ?? { message: text, fields: {} };
    } catch {
      // One record that its format cannot take apart must not cost a whole page or rule.
      return { message: text, fields: {} };
    }
  }

  close(): void {
    this.packs.close();
    this.cache.clear();
    this.rowReaders.clear();
  }

  /** Each segment that holds some of the records, and their rows in it, in rising order. */
  private locate(ids: readonly RecordId[]): [StoredSegment, Uint16Array][] {
    return [...groupBy(ids, (id) => this.findSegment(id))].map(([segment, wanted]) => {
      const rows = new Uint16Array(wanted.map((id) => id - segment.firstId)).sort();
      return segment.prefersPicking(rows.length)
        ? [new PickedRows(segment, rows), rows.map((_, at) => at)]
        : [segment, rows];
    });
  }

  private matching(filter: Filter): Promise<Matches[]> {
    return evaluate(this, toCondition(filter), undefined, this.candidates(filter));
  }

  /** Rules ask file by file, so a named file must cost the same however many the run has. */
  private candidates({ file, source }: SegmentFilter): readonly StoredSegment[] {
    if (file !== undefined && typeof file !== 'function') {
      return [...new Set([file].flat())]
        .filter((path) => !this.contents.duplicates.has(path))
        .flatMap((path) => this.byPath.get(path)?.segments ?? [])
        .sort((a, b) => a.firstId - b.firstId);
    }
    if (typeof source !== 'string') return this.allSegments;
    return (this.bySource ??= groupBy(this.allSegments, (s) => s.source)).get(source) ?? [];
  }

  private listSlices(segment: StoredSegment): Segment[] {
    if (!this.slices.has(segment)) this.slices.set(segment, withoutRepeats(segment));
    return this.slices.get(segment)!;
  }

  private original(path: string): StoredFile | undefined {
    return this.byPath.get(this.contents.duplicates.get(path) ?? path);
  }

  findSegment(id: RecordId): StoredSegment {
    return this.allSegments[Math.floor(id / SEGMENT_ID_SPAN)]!;
  }

  private addFile(layout: FileLayout, clock: Clock): void {
    const duplicateOf = this.contents.duplicates.get(layout.artifact.path) ?? null;
    const stored: { segment: SegmentLayout; home: SegmentHome }[] = [];
    for (const { part, lineBase } of partsWithBase(layout)) {
      const home = {
        layout,
        lineBase,
        clock,
        cache: this.cache,
        packs: this.packs,
        pack: part.pack,
      };
      for (const segment of part.segments) stored.push({ segment, home });
    }
    const isNewestFirst = stored[0]?.segment.reversed === 'all';
    const segments = stored.map(({ segment, home }, index) => {
      const place = this.allSegments.length + (isNewestFirst ? stored.length - 1 - index : index);
      return new StoredSegment(place * SEGMENT_ID_SPAN, segment, home);
    });
    if (duplicateOf === null) {
      this.allSegments.push(...(isNewestFirst ? segments.toReversed() : segments));
    }
    const format = formats.find(({ id, name }) => (id ?? name) === layout.formatId);
    const name = format?.name ?? layout.formatId;
    const info = describeFile(layout, { format: name, clock, segments, duplicateOf });
    this.byPath.set(info.path, { layout, info, format, clock, segments });
  }

  private documentsIn({ layout, info }: StoredFile, kind: string): RunDocument<unknown>[] {
    if (info.duplicateOf !== null || !layout.parts.some((part) => part.documents[kind])) return [];
    return partsWithBase(layout).flatMap(({ part, lineBase }) => {
      const blob = part.documents[kind];
      if (!blob) return [];
      const stored = JSON.parse(
        this.packs.read(part.pack, blob).toString(),
      ) as RunDocument<unknown>[];
      return stored.map(({ line, data }) => ({ file: info.path, line: line + lineBase, data }));
    });
  }
}

/** Ids break ties of time, so the files of a rotated journal take theirs oldest first. */
function withJournalsInOrder(
  files: readonly FileLayout[],
  clocks: ReadonlyMap<FileLayout, Clock>,
): FileLayout[] {
  const ranges = new Map<FileLayout, TimeRange>();
  for (const file of files) {
    const isJournal = file.parts[0]?.segments[0]?.source === 'journal';
    const range = isJournal && clocks.get(file)!.resolvedRange(clockSpans(file));
    if (range) ranges.set(file, range);
  }
  const journals = [...ranges].sort(([, a], [, b]) => a.from - b.from || a.to - b.to).values();
  return files.map((file) => (ranges.has(file) ? journals.next().value![0] : file));
}

/** In line order. */
function rowsOnLines(segment: StoredSegment, from: number, to: number): number[] {
  const lines = segment.lines();
  const { reversed } = segment.layout;
  const rows: number[] = [];
  const end = reversed ? lines.length : firstAtLeast(lines, to + 1);
  for (let row = reversed ? 0 : firstAtLeast(lines, from); row < end; row++) {
    if (lines[row]! >= from && lines[row]! <= to) rows.push(row);
  }
  return reversed ? rows.sort((a, b) => lines[a]! - lines[b]!) : rows;
}

function firstAtLeast(sorted: Uint32Array, value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle]! < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
