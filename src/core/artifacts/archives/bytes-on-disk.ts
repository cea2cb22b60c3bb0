import { randomUUID } from 'node:crypto';
import { closeSync } from 'node:fs';
import path from 'node:path';
import type { Artifact } from '../artifact';
import { NO_BYTES } from '../bytes';
import { decode, verifyStretch, type DecodeOptions } from '../decode';
import { openToRead, PrivateFile, readAt } from '../disk';
import type { ArchiveBytes } from './archive';

export interface OpenArchive extends ArchiveBytes {
  /** Reads on to the end, where checksums are. */
  finish(): Promise<void>;
  close(): Promise<void> | void;
}

/** An archive with no codec, read where it lies. */
export class ArchiveInPlace implements OpenArchive {
  readonly diskPath: string;
  readonly base: number;
  readonly size: number;
  private readonly descriptor: number;

  constructor(
    private readonly artifact: Artifact,
    padding: number,
    private readonly options: DecodeOptions,
  ) {
    this.diskPath = artifact.diskPath;
    this.base = artifact.start + padding;
    this.size = artifact.end - this.base;
    this.descriptor = openToRead(artifact.diskPath);
  }

  reach(): Promise<void> {
    return Promise.resolve();
  }

  read(position: number, length: number): Buffer {
    return readAt(this.descriptor, this.base + position, Math.min(length, this.size - position));
  }

  finish(): Promise<void> {
    return verifyStretch(this.artifact, this.options);
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

export interface SpoolOptions extends DecodeOptions {
  spoolDir: string;
  /** False once no more may be expanded. */
  spend(bytes: number): boolean;
}

/** A compressed archive, expanded into a file with a generated name. */
export class SpooledArchive implements OpenArchive {
  readonly diskPath: string;
  private readonly file: PrivateFile;
  private readonly chunks: AsyncGenerator<Buffer>;
  /** The end of the file. Most reads are of a header that has just been expanded. */
  private latest = NO_BYTES;

  constructor(
    artifact: Artifact,
    readonly base: number,
    private readonly options: SpoolOptions,
  ) {
    this.diskPath = path.join(options.spoolDir, `${randomUUID()}.spool`);
    this.file = new PrivateFile(this.diskPath);
    this.chunks = decode(artifact, options);
  }

  get size(): number {
    return this.file.size - this.base;
  }

  async reach(end: number): Promise<void> {
    while (this.size < end) {
      const next = await this.chunks.next();
      if (next.done) return;
      if (this.options.spend(next.value.length)) this.file.append((this.latest = next.value));
      else await this.chunks.return(undefined);
    }
  }

  read(position: number, length: number): Buffer {
    const available = Math.min(length, this.size - position);
    const at = this.latest.length - (this.size - position);
    if (at >= 0 && available > 0) return this.latest.subarray(at, at + available);
    return readAt(this.file.descriptor, this.base + position, available);
  }

  finish(): Promise<void> {
    return this.reach(Infinity);
  }

  async close(): Promise<void> {
    this.file.close();
    await this.chunks.return(undefined);
  }
}
