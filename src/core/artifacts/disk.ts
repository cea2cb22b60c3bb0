import { isUtf8 } from 'node:buffer';
import {
  closeSync,
  existsSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readSync,
  writeSync,
} from 'node:fs';
import path from 'node:path';
import { diskCause, errorCode, InputError } from '../model/errors';
import { countLeadingNuls } from './bytes';

/** Paths travel as text, so one that is not UTF-8 is spelt in Latin-1, after a NUL. */
export function toDiskPath(bytes: Buffer): string {
  return isUtf8(bytes) ? bytes.toString() : `\0${bytes.toString('latin1')}`;
}

/** A `diskPath` as the file system takes it. */
export function onDisk(diskPath: string): string | Buffer {
  return diskPath.startsWith('\0') ? Buffer.from(diskPath.slice(1), 'latin1') : diskPath;
}

export function openToRead(diskPath: string): number {
  return openSync(onDisk(diskPath), 'r');
}

/** Node's recursive mkdir gives every failure as "no such file", so this goes a step at a time. */
export function makePrivateFolder(folder: string): void {
  if (existsSync(folder)) return;
  if (path.dirname(folder) !== folder) makePrivateFolder(path.dirname(folder));
  try {
    mkdirSync(folder, 0o700);
  } catch (error) {
    if (errorCode(error) === 'ENOENT')
      throw new Error(`no folder can be made in ${path.dirname(folder)}`, { cause: error });
    if (errorCode(error) !== 'EEXIST') throw error;
  }
}

/** Returns fewer bytes than asked for only at the end of the file. */
export function readAt(descriptor: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(Math.max(0, length));
  const filled = readFully(descriptor, bytes, position);
  return filled < length ? bytes.subarray(0, filled) : bytes;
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

/** The cache cannot be written. Unlike damage, this ends the work. */
export class CacheWriteError extends InputError {
  override name = 'CacheWriteError';

  static from(folder: string, error: unknown): CacheWriteError {
    if (error instanceof CacheWriteError) return error;
    return new CacheWriteError(`Cannot write to the cache at ${folder}: ${diskCause(error)}.`);
  }
}

/** A new file that only the user can read. Chunks of NULs take no disk space. */
export class PrivateFile {
  readonly descriptor: number;
  size = 0;

  constructor(readonly diskPath: string) {
    try {
      makePrivateFolder(path.dirname(diskPath));
      this.descriptor = openSync(diskPath, 'wx+', 0o600);
    } catch (error) {
      throw CacheWriteError.from(path.dirname(diskPath), error);
    }
  }

  append(bytes: Buffer): void {
    try {
      if (countLeadingNuls(bytes) === bytes.length) {
        ftruncateSync(this.descriptor, this.size + bytes.length);
      } else {
        for (let done = 0; done < bytes.length;) {
          done += writeSync(this.descriptor, bytes, done, bytes.length - done, this.size + done);
        }
      }
    } catch (error) {
      throw CacheWriteError.from(path.dirname(this.diskPath), error);
    }
    this.size += bytes.length;
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
