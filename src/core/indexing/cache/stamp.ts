import { closeSync, statSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { fileIdentity, onDisk, openToRead, readFully } from '../../artifacts';
import type { Input } from '../../artifacts/artifact';

/** The checksum of a file's first bytes. Null if it could not be opened. */
export type Stamp = number | null;

const OPENING = Buffer.allocUnsafeSlow(4096);

/** Valid until the next call. Null if the file cannot be read: unpacking reports the cause. */
export function readOpening({ diskPath, size }: Input): Buffer | null {
  let descriptor: number | undefined;
  try {
    descriptor = openToRead(diskPath);
    const opening = OPENING.subarray(0, size);
    return opening.subarray(0, readFully(descriptor, opening, 0));
  } catch {
    return null;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function readStamp(opening: Buffer | null): Stamp {
  return opening && crc32(opening);
}

export function isSameFile(a: Input, b: Pick<Input, 'size' | 'identity'> | null): boolean {
  return a.size === b?.size && a.identity === b.identity;
}

/** The file on disk is still the one that was indexed. */
export function isUnchanged(input: Input): boolean {
  return isSameFile(input, lookAt(input));
}

/** A log that is still being written has changed, yet what was indexed is where it was. */
export function hasOnlyGrown(input: Input, stamp: Stamp): boolean {
  return (lookAt(input)?.size ?? 0) > input.size && readStamp(readOpening(input)) === stamp;
}

function lookAt({ diskPath }: Input): Pick<Input, 'size' | 'identity'> | null {
  try {
    const stats = statSync(onDisk(diskPath));
    return { size: stats.size, identity: fileIdentity(stats) };
  } catch {
    return null;
  }
}
