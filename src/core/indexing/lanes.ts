import { assetPath } from '../model/assets';
import { Thread } from '../model/threads';
import { CacheWriteError } from '../artifacts';
import { Indexer, type IndexerSetup, type OnRead, type Task, type TaskResult } from './index-part';
import type { IndexProtocol } from './worker';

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
  const start = (): Thread<IndexProtocol> =>
    new Thread(assetPath('index-worker.js'), {
      workerData: setup,
      resourceLimits: { maxOldGenerationSizeMb: WORKER_HEAP_MB, maxYoungGenerationSizeMb: 32 },
    });
  let thread = start();
  return {
    run(tasks, onRead) {
      if (!thread.open) thread = start();
      thread.on('read', (read) => onRead(...read));
      return thread.request('index', tasks).catch(async (error: Error) => {
        if (error.name === 'CacheWriteError') throw new CacheWriteError(error.message);
        // A reader's failure is kept in its result, so anything else leaves the worker in doubt.
        await thread.stop();
        throw error;
      });
    },
    close: () => thread.stop(),
  };
}
