import { randomUUID } from 'node:crypto';
import { listInputs } from '../artifacts';
import type { Problem } from '../model/files';
import { ColumnStore } from '../store/column-store';
import { UNREADABLE } from '../store/layout';
import { findRepeats } from '../store/repeats';
import { seal } from './cache/checked-files';
import {
  MANIFEST_FILE,
  manifestKey,
  readManifest,
  writeManifest,
  type IndexedInput,
  type Manifest,
} from './cache/manifest';
import { isCachePath, type RunFolder } from './cache/run-folder';
import { seekableArtifacts } from './cache/seekable';
import { isSameFile } from './cache/stamp';
import { wipeCredentials } from './cache/wipe';
import { findDuplicates } from './duplicates';
import { indexInputs, type IndexingOptions } from './index-inputs';
import { alignZones, EXIT_PHRASES } from './zones';

export interface RunIndex {
  store: ColumnStore;
  inputs: readonly IndexedInput[];
  /** Changes when the index does. */
  generation: string;
  /** Nothing was read again. */
  reused: boolean;
}

export interface RunIndexOptions extends Omit<IndexingOptions, 'folder' | 'onSmallFilesDone'> {
  reindex?: boolean;
  /** The caller closes the store. */
  onEarlyStore?: (store: ColumnStore) => void;
}

/** What the files of a run show of each other. */
type Overlaps = Pick<Manifest, 'duplicates' | 'alignments' | 'repeats'>;

const NO_OVERLAPS: Overlaps = { duplicates: [], alignments: [], repeats: [] };

/** Brings a run's index up to date, reading only the inputs that changed, and opens it. */
export async function indexRun(
  runPath: string,
  folder: RunFolder,
  options: RunIndexOptions,
): Promise<RunIndex> {
  const { onEarlyStore } = options;
  const phrases = [...new Set([...options.phrases, ...EXIT_PHRASES])];
  const listing = await listInputs(runPath);
  const inputs = listing.inputs.filter((input) => !isCachePath(input.path));
  await folder.acquire();

  const key = manifestKey(folder.path, phrases);
  const found = options.reindex ? null : await readManifest(folder.path);
  const cached = found?.key === key ? found : null;
  const known = new Map(cached?.inputs.map((one) => [one.input.path, one]));
  const kept: IndexedInput[] = [];
  const changed: typeof inputs = [];
  for (const input of inputs) {
    const old = known.get(input.path);
    if (old && isSameFile(input, old.input) && !wasLost(old)) kept.push(old);
    else changed.push(input);
  }
  const open = (fresh: IndexedInput[], overlaps: Partial<Overlaps>): ColumnStore =>
    openStore(folder.path, {
      ...NO_OVERLAPS,
      ...overlaps,
      kept,
      fresh,
      phrases,
      problems: listing.problems,
    });

  if (cached && changed.length === 0 && kept.length === known.size) {
    return { store: open([], cached), inputs: kept, generation: cached.generation, reused: true };
  }

  // Stale files go first, since they may be what fills the disk. An index that is only being made
  // anew stays until then, so that cancelling loses nothing.
  const isSpared = options.reindex ? await folder.heldNow() : neededBy(kept);
  await folder.sweep(isSpared);
  const fresh = await indexInputs(changed, {
    ...options,
    phrases,
    folder: folder.path,
    onSmallFilesDone:
      onEarlyStore &&
      ((soFar) => {
        const store = open(soFar, {});
        store.leaveOut(findRepeats(store));
        onEarlyStore(store);
      }),
  }).catch(async (error: unknown) => {
    await folder.sweep(isSpared);
    throw error;
  });
  for (const input of fresh) wipeCredentials(folder.path, input);
  const all = [...kept, ...fresh];
  const [duplicates] = await Promise.all([
    findDuplicates(listFiles(all), options.signal).then((found) => [...found]),
    ...listSpoolFiles(fresh).map(seal),
  ]);
  let store = open(fresh, { duplicates });
  try {
    const alignments = await alignZones(store);
    if (alignments.length > 0) {
      store.close();
      store = open(fresh, { duplicates, alignments });
    }
    const repeats = findRepeats(store);
    store.leaveOut(repeats);
    const generation = randomUUID();
    if (options.reindex) await folder.sweep(neededBy(all));
    await writeManifest(folder.path, {
      key,
      generation,
      inputs: all,
      duplicates,
      alignments,
      repeats,
    });
    await folder.noteCompany();
    return { store, inputs: all, generation, reused: false };
  } catch (error) {
    store.close();
    throw error;
  }
}

/** Two that index a run at once each write an index. The last to leave removes the spare one. */
export async function leaveRun(folder: RunFolder): Promise<void> {
  await folder.release();
  const manifest = (await folder.mayHoldSpares()) ? await readManifest(folder.path) : null;
  if (!manifest) return;
  const isNeeded = neededBy(manifest.inputs);
  await folder.sweep(
    (name) => name === MANIFEST_FILE || name.endsWith(manifest.generation) || isNeeded(name),
  );
}

/** A worker may have died, or a read failed, for a passing reason such as a lack of memory. */
function wasLost({ files, stamp }: IndexedInput): boolean {
  return (
    stamp === null ||
    files.some(
      (file) => file.formatId === UNREADABLE || file.parts.some((part) => part.interrupted),
    )
  );
}

function openStore(
  folder: string,
  run: Overlaps & {
    kept: IndexedInput[];
    fresh: IndexedInput[];
    phrases: readonly string[];
    problems: Problem[];
  },
): ColumnStore {
  const inputs = [...run.kept, ...run.fresh].sort((a, b) => byPath(a.input, b.input));
  return new ColumnStore({
    folder,
    files: listFiles(inputs),
    problems: [...run.problems, ...inputs.flatMap((one) => one.problems)],
    duplicates: new Map(run.duplicates),
    alignments: run.alignments,
    repeats: run.repeats,
    phrases: run.phrases,
    makeSeekable: seekableArtifacts(folder, inputs, new Set(run.fresh)),
  });
}

function listFiles(inputs: readonly IndexedInput[]): IndexedInput['files'] {
  return inputs.flatMap((one) => one.files).sort((a, b) => byPath(a.artifact, b.artifact));
}

function byPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : Number(a.path > b.path);
}

function listSpoolFiles(inputs: readonly IndexedInput[]): string[] {
  const spooled = inputs.flatMap(({ input, files }) =>
    files.map((file) => file.artifact.diskPath).filter((diskPath) => diskPath !== input.diskPath),
  );
  return [...new Set(spooled)];
}

function neededBy(inputs: readonly IndexedInput[]): (name: string) => boolean {
  const packs = listFiles(inputs).flatMap((file) => file.parts.map((part) => part.pack));
  const stems = new Set([...packs, ...inputs.map((one) => one.spool)]);
  return (name) => stems.has(name.split('.')[0]!);
}
