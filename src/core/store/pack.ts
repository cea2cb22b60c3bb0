import { closeSync, openSync, writeSync } from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { CacheWriteError, readFully } from '../artifacts';
import { errorMessage } from '../model/errors';
import type { BlobRef } from './layout';

/** The cache no longer holds what was written. The run answers by indexing again. */
export class CacheDamage extends Error {
  override name = 'CacheDamage';
}

const WRITE_BUFFER_BYTES = 1 << 20;
const CELLS = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array, 8: Float64Array };

/** Appends blobs to one file. Thousands of small segments then cost one file, not thousands. */
export class PackWriter {
  private readonly buffer = Buffer.allocUnsafe(WRITE_BUFFER_BYTES);
  private buffered = 0;
  private size = 0;
  private descriptor: number | undefined;

  constructor(
    private readonly folder: string,
    readonly name: string,
  ) {}

  append(data: ArrayBufferView | string): BlobRef {
    const bytes =
      typeof data === 'string'
        ? Buffer.from(data)
        : new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    if (this.buffered + bytes.length > this.buffer.length) this.flush();
    if (bytes.length > this.buffer.length) this.write(bytes);
    else {
      this.buffer.set(bytes, this.buffered);
      this.buffered += bytes.length;
    }
    const position = this.size;
    this.size += bytes.length;
    return [position, bytes.length, crc32(bytes)];
  }

  flush(): void {
    const bytes = this.buffer.subarray(0, this.buffered);
    this.buffered = 0;
    this.write(bytes);
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private write(bytes: Uint8Array): void {
    try {
      this.descriptor ??= openSync(path.join(this.folder, this.name), 'a', 0o600);
      for (let done = 0; done < bytes.length;) done += writeSync(this.descriptor, bytes, done);
    } catch (error) {
      throw CacheWriteError.from(this.folder, error);
    }
  }
}

export class PackReader {
  private readonly descriptors = new Map<string, number>();
  private readonly checked = new WeakSet<BlobRef>();
  private scratch = Buffer.alloc(0);
  private closed = false;

  constructor(private readonly folder: string) {}

  /** The bytes start their own buffer, so any typed array can view them. */
  read(pack: string, blob: BlobRef): Buffer<ArrayBuffer> {
    const bytes = Buffer.allocUnsafeSlow(blob[1]);
    this.copy(pack, blob, bytes);
    return bytes;
  }

  /** Some bytes of a blob, which is checked whole. They are valid until the next call. */
  view(pack: string, blob: BlobRef, start: number, end: number): Buffer<ArrayBuffer> {
    if (this.scratch.length < blob[1]) this.scratch = Buffer.allocUnsafeSlow(blob[1]);
    const part: BlobRef = [blob[0] + start, end - start, 0];
    if (this.checked.has(blob)) {
      this.checked.add(part);
      this.copy(pack, part, this.scratch.subarray(start));
    } else this.copy(pack, blob, this.scratch);
    return this.scratch.subarray(start, end);
  }

  /** The cells of some rows, which are in rising order, of a column that has `count`. */
  pick(pack: string, blob: BlobRef, count: number, rows: Uint16Array): Buffer<ArrayBuffer> {
    const width = (blob[1] / count) as keyof typeof CELLS;
    const { buffer } = this.view(pack, blob, rows[0]! * width, (rows.at(-1)! + 1) * width);
    const [all, picked] = [new CELLS[width](buffer, 0, count), new CELLS[width](rows.length)];
    for (let at = 0; at < rows.length; at++) picked[at] = all[rows[at]!]!;
    return Buffer.from(picked.buffer);
  }

  /** A pack is never written again, so each blob is checked once, however often it is read. */
  copy(pack: string, blob: BlobRef, target: Uint8Array): void {
    // Work still under way would open the pack again, and nothing would close it.
    if (this.closed) throw new CacheDamage(`The index in ${this.folder} was closed`);
    const [position, length, crc] = blob;
    const bytes = target.subarray(0, length);
    try {
      let descriptor = this.descriptors.get(pack);
      if (descriptor === undefined) {
        descriptor = openSync(path.join(this.folder, pack), 'r');
        this.descriptors.set(pack, descriptor);
      }
      const isWhole = readFully(descriptor, bytes, position) === length;
      if (isWhole && (this.checked.has(blob) || crc32(bytes) === crc))
        return void this.checked.add(blob);
    } catch (error) {
      throw new CacheDamage(`The cache in ${this.folder} is unreadable: ${errorMessage(error)}`);
    }
    throw new CacheDamage(`The cache in ${this.folder} is damaged`);
  }

  close(): void {
    this.closed = true;
    for (const descriptor of this.descriptors.values()) closeSync(descriptor);
    this.descriptors.clear();
  }
}
