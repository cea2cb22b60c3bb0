import { Flag } from '../../model/records';
import type { Sink } from '../format';
import type { EventListener, FoundEvent } from './line-parser';
import type { Origin } from './origin';
import { Scanner } from './scanner';

const NOTABLE_FLAGS =
  Flag.latencyAnnotated | Flag.shutdownAnnotated | Flag.startupAnnotated | Flag.hasRequestBody;
const ROUTINE_CODES = [401, 404, 409];
/** More ends the batch early. */
const MAX_STORED_BYTES_PER_BATCH = 8_000_000;

/** A thread keeps one scanner between files, which spares it setting up its memory for each. */
let spareScanner: Scanner | undefined;

/** Gathers one file's rows and hands them to the sink a batch at a time. */
export class BatchWriter implements EventListener {
  private readonly scanner = spareScanner ?? new Scanner();
  private storedText = new Map<number, Buffer>();
  private storedBytes = 0;

  constructor(
    private readonly sink: Sink,
    private readonly origin: Origin,
    private readonly isCompressed = false,
  ) {
    spareScanner = undefined;
    this.scanner.clear();
  }

  get input(): Buffer {
    return this.scanner.input;
  }

  /** Takes lines of `input` up to the first that the scanner is unsure of. */
  scan(from: number, to: number, line: number, inputOffset: number): { at: number; lines: number } {
    const { scanner } = this;
    const { offset, length } = scanner.columns;
    let at = from;
    let lines = 0;
    for (;;) {
      const firstRow = scanner.rowCount;
      at = scanner.scan(at, to, line + lines, inputOffset);
      const endRow = scanner.rowCount;
      lines += endRow - firstRow;
      for (let row = firstRow; this.isCompressed && row < endRow; row++) {
        if (!this.isWorthStoring(row)) continue;
        const start = offset[row]! - inputOffset;
        this.store(row, Buffer.from(scanner.input.subarray(start, start + length[row]!)));
      }
      const { isFull } = scanner;
      if (isFull || this.storedBytes > MAX_STORED_BYTES_PER_BATCH) this.flush();
      if (!isFull) return { at, lines };
    }
  }

  found(found: FoundEvent): void {
    const row = this.scanner.add(found);
    if (!found.isInPlace || this.isWorthStoring(row)) this.store(row, Buffer.from(found.text));
    if (this.scanner.isFull || this.storedBytes > MAX_STORED_BYTES_PER_BATCH) this.flush();
  }

  skipLine(line: number, cause: string): void {
    this.sink.skipLine(line, cause);
  }

  close(): void {
    this.flush();
    spareScanner = this.scanner;
  }

  /** Rules read these records, and would otherwise have to expand a compressed file for them. */
  private isWorthStoring(row: number): boolean {
    if (!this.isCompressed) return false;
    const { flags, code } = this.scanner.columns;
    const isRefused = code[row]! >= 400 && !ROUTINE_CODES.includes(code[row]!);
    return (flags[row]! & NOTABLE_FLAGS) !== 0 || isRefused;
  }

  private store(row: number, text: Buffer): void {
    this.storedText.set(row, text);
    this.storedBytes += text.length;
  }

  private flush(): void {
    const { scanner, origin, storedText } = this;
    const count = scanner.rowCount;
    if (count === 0) return;
    if (origin.node !== undefined) scanner.fillNode(origin.node);
    const text = { node: origin.node, server: origin.server, ...scanner.textColumns() };
    this.sink.batch({ source: 'audit', count, ...scanner.columns, text, storedText });
    scanner.clear();
    this.storedText = new Map();
    this.storedBytes = 0;
  }
}
