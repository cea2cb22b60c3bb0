import { closeSync, fstatSync, openSync, readdirSync, writeSync } from 'node:fs';
import path from 'node:path';
import { CacheWriteError, readFully } from '../../artifacts';
import { credential } from '../../formats/unread/credential';
import { groupBy } from '../../model/collections';
import { KnownValues } from '../../model/masking/known-values';
import { findTokens } from '../../model/masking/tokens';
import type { FileLayout } from '../../store/layout';
import type { IndexedInput } from './manifest';

const MAX_DUMP_BYTES = 64 << 20;
const ZEROS = Buffer.alloc(1 << 16);

/**
 * Takes credential files and the values of dumped Secrets out of an input's expanded archives. All
 * that is no other file's bytes goes with them, since an inner archive holds them too.
 */
export function wipeCredentials(folder: string, { input, spool, files }: IndexedInput): void {
  const spooled = files.filter(({ artifact }) => artifact.diskPath !== input.diskPath);
  const dumps = spooled.filter(isDumpOfSecrets);
  if (dumps.length === 0 && !spooled.some(({ formatId }) => formatId === credential.name)) return;
  const others = spooled.filter(({ formatId }) => formatId !== credential.name);
  const kept = groupBy(others, ({ artifact }) => artifact.diskPath);
  try {
    dumps.forEach(blotValues);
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

function isDumpOfSecrets({ artifact, parts }: FileLayout): boolean {
  const isPlain = artifact.codecs.length === 0 && artifact.crc32 === undefined;
  const isSmall = artifact.end - artifact.start <= MAX_DUMP_BYTES;
  return (
    isPlain && isSmall && parts.every(({ secrets, segments }) => secrets && segments.length === 0)
  );
}

/** The objects of a dump are parsed later, so it keeps its length and its syntax. */
function blotValues({ artifact: { diskPath, start, end }, parts }: FileLayout): void {
  const descriptor = openSync(diskPath, 'r+');
  try {
    const bytes = Buffer.alloc(end - start);
    readFully(descriptor, bytes, start);
    const text = bytes.toString('latin1');
    const known = new KnownValues(parts.flatMap(({ secrets }) => secrets ?? []));
    for (const span of known.find(text).concat(findTokens(text))) {
      const blot = text
        .slice(span.start, span.end)
        .replace(
          /(\\u\w{4}|\\.)|\w/g,
          (char, escape?: string) => escape ?? (/\d/.test(char) ? '1' : 'x'),
        );
      writeSync(descriptor, blot, start + span.start, 'latin1');
    }
  } finally {
    closeSync(descriptor);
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
