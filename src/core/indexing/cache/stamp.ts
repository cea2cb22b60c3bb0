import { closeSync, fstatSync, openSync, statSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import type { Input } from '../../artifacts/artifact';
import { readFully } from '../../artifacts';

/** Tells whether a file on disk is still the one that was indexed. */
export interface Stamp {
  /** A copy can keep a file's size and date, but not its inode and change time. */
  identity: string;
  size: number;
  openingCrc: number;
}

const OPENING_BYTES = 4096;

export function stampOf({ diskPath, size }: Pick<Input, 'diskPath' | 'size'>): Stamp | null {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(diskPath, 'r');
    const opening = Buffer.alloc(Math.min(size, OPENING_BYTES));
    readFully(descriptor, opening, 0);
    const stats = fstatSync(descriptor);
    return { identity: identityOf(stats), size: stats.size, openingCrc: crc32(opening) };
  } catch {
    // Unpacking reports the cause.
    return null;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function isUnchanged(input: Input, stamp: Stamp | null): boolean {
  try {
    return input.size === stamp?.size && identityOf(statSync(input.diskPath)) === stamp.identity;
  } catch {
    return false;
  }
}

/** A log that is still being written has changed, yet what was indexed is where it was. */
export function hasOnlyGrown(input: Input, stamp: Stamp | null): boolean {
  const now = stampOf(input);
  return !!now && !!stamp && now.size > input.size && now.openingCrc === stamp.openingCrc;
}

function identityOf(stats: { ino: number; mtimeMs: number; ctimeMs: number }): string {
  return `${stats.ino}:${stats.mtimeMs}:${stats.ctimeMs}`;
}
