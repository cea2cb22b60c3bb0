import { closeSync, openSync, readSync, writeSync } from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { CacheWriteError } from '../artifacts';
import { messageOf } from '../model/errors';
import type { BlobRef } from './layout';

/** The cache no longer holds what was written. The run answers by indexing again. */
export class CacheDamage extends Error {
  override name = 'CacheDamage';
}

const WRITE_BUFFER_BYTES = 1 << 20;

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
  private closed = false;

  constructor(private readonly folder: string) {}

  /** The bytes start their own buffer, so any typed array can view them. */
  read(pack: string, [position, length, crc]: BlobRef): Buffer<ArrayBuffer> {
    // Work still under way would open the pack again, and nothing would close it.
    if (this.closed) throw new CacheDamage(`The index in ${this.folder} was closed`);
    const bytes = Buffer.allocUnsafeSlow(length);
    try {
      let descriptor = this.descriptors.get(pack);
      if (descriptor === undefined) {
        descriptor = openSync(path.join(this.folder, pack), 'r');
        this.descriptors.set(pack, descriptor);
      }
      if (readFully(descriptor, bytes, position) === length && crc32(bytes) === crc) return bytes;
    } catch (error) {
      throw new CacheDamage(`The cache in ${this.folder} is unreadable: ${messageOf(error)}`);
    }
    throw new CacheDamage(`The cache in ${this.folder} is damaged`);
  }

  close(): void {
    this.closed = true;
    for (const descriptor of this.descriptors.values()) closeSync(descriptor);
    this.descriptors.clear();
  }
}

/** Fills `bytes` unless the file ends first. */
export function readFully(descriptor: number, bytes: Uint8Array, position: number): number {
  let done = 0;
  while (done < bytes.length) {
    const count = readSync(descriptor, bytes, done, bytes.length - done, position + done);
    if (count === 0) break;
    done += count;
  }
  return done;
}
