import path from 'node:path';
import { indexRun, leaveRun, type RunIndex, type RunIndexOptions } from '../indexing';
import {
  DEFAULT_CACHE_LIMIT_BYTES,
  RunFolder,
  defaultCacheDir,
  enforceLimit,
} from '../indexing/cache/run-folder';
import { InputError } from '../model/errors';
import type { OpenOptions } from '../model/run';
import { maskSecretsIn } from '../model/secrets';
import { plural } from '../model/text';
import type { ColumnStore } from '../store/column-store';
import { CacheDamage } from '../store/pack';
import { analyse, loadOrAnalyse, phrasesOfRules, type Analysis } from './analysis';
import { FileLines } from './file-lines';
import { Selections } from './selections';
import { buildTriage } from './triage';

export type SessionOptions = OpenOptions & Pick<RunIndexOptions, 'rangeBytes'>;

export interface Loaded {
  store: ColumnStore;
  inputs: RunIndex['inputs'];
  selections: Selections;
  lines: FileLines;
  analysis(signal?: AbortSignal): Promise<Analysis>;
}

/** Keeps a run's index open, and builds it again if the cache turns out to be damaged. */
export class Session {
  private readonly cacheDir: string;
  private readonly folder: RunFolder;
  private loading: Promise<Loaded> | undefined;
  private closed = false;

  constructor(
    readonly path: string,
    private readonly options: SessionOptions,
  ) {
    this.cacheDir = options.cacheDir ?? defaultCacheDir();
    this.folder = new RunFolder(this.cacheDir, path);
  }

  async use<Result>(work: (loaded: Loaded) => Result | Promise<Result>): Promise<Result> {
    this.assertOpen();
    const loading = (this.loading ??= this.load(this.options));
    const loaded = await loading;
    try {
      return await work(loaded);
    } catch (error) {
      if (!(error instanceof CacheDamage)) throw error;
      this.assertOpen();
      if (this.loading === loading) {
        loaded.store.close();
        const { threads, rangeBytes, cacheLimitBytes } = this.options;
        this.loading = this.load({ threads, rangeBytes, cacheLimitBytes, reindex: true });
      }
      return work(await this.loading);
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    (await this.loading?.catch(() => undefined))?.store.close();
    this.loading = undefined;
    await leaveRun(this.folder);
  }

  private assertOpen(): void {
    if (this.closed) throw new InputError(`${this.path} is closed`);
  }

  private async load(options: SessionOptions): Promise<Loaded> {
    const { onEarlyTriage, cacheLimitBytes = DEFAULT_CACHE_LIMIT_BYTES } = options;
    let early = Promise.resolve();
    const index = await indexRun(this.path, this.folder, {
      ...options,
      phrases: phrasesOfRules(),
      onEarlyStore:
        onEarlyTriage &&
        ((store) => void (early = early.then(() => this.reportEarly(store, options)))),
    }).finally(() => early);
    const { store } = index;
    assertReadable(this.path, store);
    options.onFileProblems?.(maskSecretsIn(store.files.flatMap((file) => file.problems)));
    await enforceLimit(this.cacheDir, cacheLimitBytes);

    let analysis: Promise<Analysis> | undefined;
    return {
      store,
      inputs: index.inputs,
      selections: new Selections(store),
      lines: new FileLines(store),
      analysis: async (signal) => {
        signal?.throwIfAborted();
        if (!analysis) {
          options.onProgress?.({ phase: 'analysing', bytesDone: 0, bytesTotal: 0, file: null });
        }
        return (analysis ??= loadOrAnalyse(this.folder.path, index).catch((error: unknown) => {
          analysis = undefined;
          throw error;
        }));
      },
    };
  }

  private async reportEarly(store: ColumnStore, options: OpenOptions): Promise<void> {
    try {
      const triage = await buildTriage(this.path, store, await analyse(store, options.signal), {});
      const caveat = 'Large files are still being read, so this may change.';
      for (const finding of triage.findings) finding.unknowns.unshift(caveat);
      options.onEarlyTriage?.(triage);
    } catch {
      // The whole analysis follows, and reports whatever went wrong here.
    } finally {
      store.close();
    }
  }
}

function assertReadable(runPath: string, { files, contents }: ColumnStore): void {
  const hasDocuments = contents.files.some(({ parts }) =>
    parts.some((part) => Object.keys(part.documents).length > 0),
  );
  if (hasDocuments || files.some((file) => file.records > 0)) return;
  const problem = files.flatMap((file) => file.problems)[0];
  if (problem && files.length === 1 && problem.file === path.basename(runPath)) {
    const cause = maskSecretsIn(problem.message).replace(/^(?:It|The)\b/, (word) =>
      word.toLowerCase(),
    );
    throw new InputError(`Cannot open ${runPath}: ${cause}`);
  }
  const kinds = [...new Set(files.map((file) => file.format))].join(', ');
  const cause = problem
    ? `${problem.file}: ${maskSecretsIn(problem.message)}`
    : files.length === 0
      ? 'it holds no files'
      : `no logs, events or test reports among its ${plural(files.length, 'file')} (${kinds})`;
  throw new InputError(`Nothing readable in ${runPath}: ${cause}`);
}
