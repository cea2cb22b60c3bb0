import { closeSync, readSync } from 'node:fs';
import type { Artifact, ByteRange } from './artifact';
import { countLeadingNuls, startsWith } from './bytes';
import { Cursor } from './codecs/cursor';
import { decode, SHRUNK, verifyStretch, type DecodeOptions } from './decode';
import { openToRead } from './disk';
import { pace } from './pace';

export const UTF8_BOM = [0xef, 0xbb, 0xbf];

/** Copies an artifact's decoded bytes into the caller's buffer. */
export interface Reader {
  /** The decoded offset of the next byte. */
  readonly position: number;
  /** Fills some of `buffer` from `at` on. Returns 0 only at the end. */
  read(buffer: Buffer, at: number): Promise<number>;
  close(): Promise<void> | void;
}

export function openReader(artifact: Artifact, options: DecodeOptions, range?: ByteRange): Reader {
  return artifact.codecs.length === 0
    ? new StretchReader(artifact, options, range)
    : new DecodingReader(artifact, options);
}

/** Reads until `buffer` holds `wanted` bytes or the artifact ends. Returns how many it holds. */
export async function fill(
  reader: Reader,
  buffer: Buffer,
  held: number,
  wanted: number,
): Promise<number> {
  let filled = held;
  while (filled < wanted) {
    const count = await reader.read(buffer, filled);
    if (count === 0) break;
    filled += count;
  }
  return filled;
}

/** The first `fill`, which passes over a BOM and leading NULs. */
export async function fillFirst(reader: Reader, buffer: Buffer, wanted: number): Promise<number> {
  if (reader.position > 0) return fill(reader, buffer, 0, wanted);
  for (let filled = 0; ;) {
    filled = await fill(reader, buffer, filled, wanted);
    const bytes = buffer.subarray(0, filled);
    let padding = 0;
    for (let before = -1; padding > before;) {
      before = padding;
      padding += countLeadingNuls(bytes.subarray(padding));
      if (startsWith(bytes.subarray(padding), UTF8_BOM)) padding += UTF8_BOM.length;
    }
    if (padding === 0) return filled;
    buffer.copyWithin(0, padding, filled);
    filled -= padding;
  }
}

class StretchReader implements Reader {
  position: number;
  private readonly descriptor: number;
  private end: number;
  private finished = false;

  constructor(
    private readonly artifact: Artifact,
    private readonly options: DecodeOptions,
    range: ByteRange | undefined,
  ) {
    this.position = range?.start ?? 0;
    this.end = Math.min(range?.end ?? Infinity, artifact.end - artifact.start);
    this.descriptor = openToRead(artifact.diskPath);
  }

  async read(buffer: Buffer, at: number): Promise<number> {
    await pace(this.options.signal);
    const { start, end } = this.artifact;
    if (this.position >= this.end) {
      // Of the ranges of one file, the last checks the whole.
      if (!this.finished && this.options.onProblem && this.end === end - start) {
        await verifyStretch(this.artifact, this.options);
      }
      this.finished = true;
      return 0;
    }
    const length = Math.min(buffer.length - at, this.end - this.position);
    const count = readSync(this.descriptor, buffer, at, length, start + this.position);
    this.position += count;
    if (count === 0) {
      this.end = this.position;
      this.options.onProblem?.(SHRUNK);
    }
    return count;
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

class DecodingReader implements Reader {
  private readonly cursor: Cursor;

  constructor(artifact: Artifact, options: DecodeOptions) {
    this.cursor = new Cursor(decode(artifact, options));
  }

  get position(): number {
    return this.cursor.position;
  }

  async read(buffer: Buffer, at: number): Promise<number> {
    const count = (await this.cursor.peek()).copy(buffer, at);
    this.cursor.advance(count);
    return count;
  }

  close(): Promise<void> {
    return this.cursor.close();
  }
}
