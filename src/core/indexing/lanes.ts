import { Worker } from 'node:worker_threads';
import { assetPath } from '../model/assets';
import { CacheWriteError } from '../artifacts';
import { Indexer, type IndexerSetup, type OnRead, type Task, type TaskResult } from './index-part';
import type { WorkerReply } from './worker';

/** Somewhere that indexes one group of tasks at a time. */
export interface Lane {
  run(tasks: Task[], onRead: OnRead): Promise<TaskResult[]>;
  close(): Promise<void>;
}

/** A file that needs more than this ends its worker, not the editor. */
const WORKER_HEAP_MB = 2048;

export function localLane(setup: IndexerSetup, signal?: AbortSignal): Lane {
  const indexer = new Indexer(setup);
  let running: Promise<unknown> = Promise.resolve();
  return {
    run: (tasks, onRead) => (running = indexer.index(tasks, onRead, signal)),
    close: () => running.catch(() => undefined).then(() => indexer.close()),
  };
}

export function workerLane(setup: IndexerSetup): Lane {
  let pending:
    | { onRead: OnRead; resolve(results: TaskResult[]): void; reject(error: unknown): void }
    | undefined;
  const start = (): Worker => {
    const started = new Worker(assetPath('index-worker.js'), {
      workerData: setup,
      resourceLimits: { maxOldGenerationSizeMb: WORKER_HEAP_MB, maxYoungGenerationSizeMb: 32 },
    });
    let cause: unknown = new Error('the worker ended');
    started.on('message', (reply: WorkerReply) => {
      // A worker keeps a reader's failure in its result, so only the cache can fail a group.
      if ('failure' in reply) pending?.reject(new CacheWriteError(reply.failure));
      else if ('read' in reply) pending?.onRead(...reply.read);
      else pending?.resolve(reply.results);
    });
    started.on('error', (error) => (cause = error));
    started.on('exit', () => {
      worker = undefined;
      pending?.reject(cause);
    });
    return started;
  };
  let worker: Worker | undefined = start();
  return {
    run: (tasks, onRead) =>
      new Promise((resolve, reject) => {
        pending = { onRead, resolve, reject };
        (worker ??= start()).postMessage(tasks);
      }),
    close: async () => void (await worker?.terminate()),
  };
}
