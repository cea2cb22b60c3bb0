import { closeSync, fstatSync, openSync, readdirSync, writeSync } from 'node:fs';
import path from 'node:path';
import { CacheWriteError } from '../../artifacts';
import { credential } from '../../formats/unread/credential';
import { groupBy } from '../../model/collections';
import type { IndexedInput } from './manifest';

const ZEROS = Buffer.alloc(1 << 16);

/**
 * Takes an input's credential files out of its expanded archives. All that is no other file's
 * bytes goes with them, since an inner archive holds them too.
 */
export function wipeCredentials(folder: string, { input, spool, files }: IndexedInput): void {
  const spooled = files.filter(({ artifact }) => artifact.diskPath !== input.diskPath);
  if (!spooled.some(({ formatId }) => formatId === credential.name)) return;
  const others = spooled.filter(({ formatId }) => formatId !== credential.name);
  const kept = groupBy(others, ({ artifact }) => artifact.diskPath);
  try {
    for (const name of readdirSync(path.join(folder, spool))) {
      const file = path.join(folder, spool, name);
      keepOnly(
        file,
        (kept.get(file) ?? []).map(({ artifact }) => artifact),
      );
    }
  } catch (error) {
    throw CacheWriteError.from(folder, error);
  }
}

function keepOnly(file: string, stretches: { start: number; end: number }[]): void {
  const descriptor = openSync(file, 'r+');
  try {
    const { size } = fstatSync(descriptor);
    let at = 0;
    for (const { start, end } of [
      ...stretches.sort((a, b) => a.start - b.start),
      { start: size, end: size },
    ]) {
      while (at < start)
        at += writeSync(descriptor, ZEROS, 0, Math.min(ZEROS.length, start - at), at);
      at = Math.max(at, end);
    }
  } finally {
    closeSync(descriptor);
  }
}
