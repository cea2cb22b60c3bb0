import { Flag } from '../../model/records';
import type { Sink } from '../format';
import type { EventListener, FoundEvent } from './line-parser';
import type { Origin } from './origin';
import { Scanner } from './scanner';

const NOTABLE_FLAGS = Flag.latencyAnnotated | Flag.shutdownAnnotated | Flag.startupAnnotated;
const MAX_NOTABLE_BYTES = 16_000;
const MAX_NOTABLE_BYTES_PER_BATCH = 4_000_000;
/** Text that has to be stored ends a batch early instead. */
const MAX_STORED_BYTES_PER_BATCH = 8_000_000;

/** A thread keeps one scanner between files, which spares it setting up its memory for each. */
let spareScanner: Scanner | undefined;

/** Gathers one file's rows and hands them to the sink a batch at a time. */
export class BatchWriter implements EventListener {
  private readonly scanner = spareScanner ?? new Scanner();
  private storedText = new Map<number, string>();
  private storedBytes = 0;

  constructor(
    private readonly sink: Sink,
    private readonly origin: Origin,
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
      for (let row = firstRow; row < endRow; row++) {
        if (!this.isWorthStoring(row)) continue;
        const start = offset[row]! - inputOffset;
        this.store(row, scanner.input.toString('utf8', start, start + length[row]!));
      }
      if (!scanner.isFull) return { at, lines };
      this.flush();
    }
  }

  found(found: FoundEvent): void {
    const row = this.scanner.add(found);
    if (!found.isInPlace || this.isWorthStoring(row)) this.store(row, found.text);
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
    const { flags, code, length } = this.scanner.columns;
    return (
      ((flags[row]! & NOTABLE_FLAGS) !== 0 || code[row] === 429 || code[row]! >= 500) &&
      length[row]! < MAX_NOTABLE_BYTES &&
      this.storedBytes < MAX_NOTABLE_BYTES_PER_BATCH
    );
  }

  private store(row: number, text: string): void {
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
