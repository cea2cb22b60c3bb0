import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { allowanceFor, isPlainFile, pace, unpack, type Allowance } from '../artifacts';
import type { Artifact, Input } from '../artifacts/artifact';
import { sum } from '../model/collections';
import type { Progress } from '../model/run';
import type { FileLayout } from '../store/layout';
import type { IndexedInput } from './cache/manifest';
import { readOpening, readStamp } from './cache/stamp';
import type { IndexerSetup, Task, TaskResult } from './index-part';
import { localLane, workerLane, type Lane } from './lanes';
import { Pool, expectedBytes } from './pool';
import { RANGE_BYTES, splitIntoTasks } from './split';

export interface IndexingOptions extends IndexerSetup {
  threads?: number;
  /** Tests set it low, to split small files. */
  rangeBytes?: number;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** The small files are done and large ones are not. Indexing goes on meanwhile. */
  onSmallFilesDone?: (soFar: IndexedInput[]) => void;
}

/** Below this, starting workers takes longer than the work. */
const WORKERS_FROM_BYTES = 1 << 20;
/** Opening a file is as much work as reading so many bytes. */
const FILE_WEIGHT = 2048;
/** More threads would gain little, since the disk is then the limit, and each costs memory. */
const MAX_DEFAULT_THREADS = 4;
const LARGE_BYTES = 16 << 20;
/** An archive's further members wait until it is known to be within the limit on their number. */
const EAGER_MEMBERS = 10_000;

/** Unpacks on this thread while the pool reads what has come out so far. */
export async function indexInputs(
  inputs: readonly Input[],
  options: IndexingOptions,
): Promise<IndexedInput[]> {
  if (inputs.length === 0) return [];
  const { signal } = options;
  const pool = new Pool(startLanes(sum(inputs.map((input) => input.size + FILE_WEIGHT)), options));
  const stop = (): void => void pool.close(signal?.reason);
  signal?.addEventListener('abort', stop);
  try {
    const indexed = await new Indexing(pool, inputs, options).run();
    // The lanes have written all that they read, so they can end while the run is analysed.
    void pool.close(new Error('indexing ended'));
    return indexed;
  } catch (error) {
    await pool.close(error);
    throw error;
  } finally {
    signal?.removeEventListener('abort', stop);
  }
}

function startLanes(bytes: number, { folder, phrases, threads, signal }: IndexingOptions): Lane[] {
  if (threads === undefined && bytes < WORKERS_FROM_BYTES) {
    return [localLane({ folder, phrases }, signal)];
  }
  const length = threads ?? Math.min(availableParallelism(), MAX_DEFAULT_THREADS);
  return Array.from({ length }, () => workerLane({ folder, phrases }));
}

class Indexing {
  private readonly indexed: IndexedInput[] = [];
  private readonly small: Promise<void>[] = [];
  private readonly large: Promise<void>[] = [];
  private largeLeft = 0;
  private smallReported = 0;
  private failure: { error: unknown } | undefined;
  private readonly progress: Progress;

  constructor(
    private readonly pool: Pool,
    private readonly inputs: readonly Input[],
    private readonly options: IndexingOptions,
  ) {
    const bytesTotal = sum(inputs.map((input) => input.size));
    this.progress = { phase: 'indexing', bytesDone: 0, bytesTotal, file: null };
  }

  async run(): Promise<IndexedInput[]> {
    const largeInputs = this.inputs.filter((input) => input.size >= LARGE_BYTES);
    for (const input of this.inputs) if (input.size < LARGE_BYTES) await this.addInput(input);
    if (largeInputs.length > 0) await this.reportSmallFiles();
    for (const input of largeInputs) await this.addInput(input);
    if (this.largeLeft > 0) await this.reportSmallFiles();
    await Promise.all([this.small, this.large].flat());
    this.throwIfFailed();
    return this.indexed;
  }

  private async reportSmallFiles(): Promise<void> {
    if (!this.options.onSmallFilesDone || this.small.length === this.smallReported) return;
    this.smallReported = this.small.length;
    await Promise.all(this.small);
    this.throwIfFailed();
    this.options.onSmallFilesDone(this.indexed.map((one) => ({ ...one, files: [...one.files] })));
  }

  private async addInput(input: Input): Promise<void> {
    this.throwIfFailed();
    const opening = readOpening(input);
    const indexed: IndexedInput = {
      input,
      stamp: readStamp(opening),
      spool: '',
      files: [],
      problems: [],
    };
    this.indexed.push(indexed);
    if (!opening || !isPlainFile(opening)) return this.unpackInput(indexed);
    const { path, diskPath, size, modified } = input;
    this.addFile(indexed, { path, diskPath, start: 0, end: size, codecs: [], modified });
    await pace(this.options.signal);
  }

  private async unpackInput(indexed: IndexedInput): Promise<void> {
    const { input } = indexed;
    const spoolDir = join(this.options.folder, (indexed.spool = `spool-${randomUUID()}`));
    let unpacked = 0;
    let isRefused = false;
    const artifacts = unpack(input, {
      spoolDir,
      signal: this.options.signal,
      onProblem: (problem) => indexed.problems.push(problem),
      onTooManyMembers: () => (isRefused = true),
      onProgress: (bytes) => {
        this.advance(input.path, bytes - unpacked);
        unpacked = bytes;
      },
    });
    let allowance: Allowance | undefined;
    const started: Promise<void>[] = [];
    const waiting: Artifact[] = [];
    for await (const artifact of artifacts) {
      this.throwIfFailed();
      // An archive counts as it is unpacked, and its members are further work.
      if (artifact.path !== input.path) this.progress.bytesTotal += artifact.end - artifact.start;
      else unpacked = input.size;
      if (artifact.path !== input.path) allowance ??= allowanceFor(input.size);
      if (started.length < EAGER_MEMBERS) started.push(this.addFile(indexed, artifact, allowance));
      else waiting.push(artifact);
    }
    this.advance(input.path, input.size - unpacked);
    if (!isRefused) return waiting.forEach((one) => void this.addFile(indexed, one, allowance));
    await Promise.all(started);
    [indexed.files, indexed.problems] = [[], indexed.problems.slice(-1)];
    await rm(spoolDir, { recursive: true, force: true });
  }

  private addFile(indexed: IndexedInput, artifact: Artifact, allowance?: Allowance): Promise<void> {
    const isSmall = expectedBytes({ artifact }) < LARGE_BYTES;
    this.largeLeft += Number(!isSmall);
    const done = this.indexFile(artifact, isSmall, allowance).then(
      (file) => {
        indexed.files.push(file);
        this.largeLeft -= Number(!isSmall);
      },
      (error: unknown) => void (this.failure ??= { error }),
    );
    (isSmall ? this.small : this.large).push(done);
    return done;
  }

  private async indexFile(
    artifact: Artifact,
    isSmall: boolean,
    allowance?: Allowance,
  ): Promise<FileLayout> {
    const tasks = await splitIntoTasks(artifact, this.options.rangeBytes ?? RANGE_BYTES);
    const results = await Promise.all(
      tasks.map((task) => this.runTask({ ...task, allowance }, isSmall)),
    );
    const { formatId, lead } = results[0]!;
    return { artifact, formatId, lead, parts: results.map((result) => result.part) };
  }

  private async runTask(task: Task, isSmall: boolean): Promise<TaskResult> {
    let done = 0;
    const reach = (bytes: number): void => {
      this.advance(task.artifact.path, bytes - done);
      done = Math.max(done, bytes);
    };
    const result = await this.pool.run(task, isSmall, reach);
    const { start, end } = task.range ?? task.artifact;
    reach(end - start);
    return result;
  }

  private advance(file: string, bytes: number): void {
    if (bytes <= 0) return;
    const { progress } = this;
    progress.bytesDone = Math.min(progress.bytesTotal, progress.bytesDone + bytes);
    this.options.onProgress?.({ ...progress, file });
  }

  private throwIfFailed(): void {
    this.options.signal?.throwIfAborted();
    if (this.failure) throw this.failure.error;
  }
}
