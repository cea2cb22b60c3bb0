import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import path from 'node:path';
import type { Input } from '../../artifacts/artifact';
import { assetPath } from '../../model/assets';
import type { Problem } from '../../model/files';
import { CACHE_FORMAT, type Alignment, type FileLayout, type Repeats } from '../../store/layout';
import { readChecked, writeChecked } from './checked-files';
import type { Stamp } from './stamp';

export interface IndexedInput {
  input: Input;
  stamp: Stamp;
  /** What its expanded archives and files are named after. A plain file has none. */
  spool: string;
  files: FileLayout[];
  problems: Problem[];
}

/** All that the cache knows of a run. */
export interface Manifest {
  key: string;
  /** New whenever an input changes, so that results made from the old index can be told. */
  generation: string;
  inputs: IndexedInput[];
  duplicates: [copy: string, original: string][];
  alignments: Alignment[];
  repeats: Repeats[];
}

export const MANIFEST_FILE = 'manifest';

/** An index serves only the build that wrote it: a mended reader must read again. */
export function manifestKey(folder: string, phrases: readonly string[]): string {
  const builds = [__filename, assetPath('index-worker.js')].map((file) => {
    const stats = statSync(file, { throwIfNoEntry: false });
    return [stats?.size, stats?.ctimeMs];
  });
  const digest = createHash('sha1').update(JSON.stringify([folder, phrases, builds]));
  return `${CACHE_FORMAT}-${digest.digest('hex')}`;
}

export async function readManifest(folder: string): Promise<Manifest | null> {
  return readChecked<Manifest>(path.join(folder, MANIFEST_FILE));
}

export async function writeManifest(folder: string, manifest: Manifest): Promise<void> {
  await writeChecked(path.join(folder, MANIFEST_FILE), manifest);
}
