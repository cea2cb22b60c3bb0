import { parentPort, workerData } from 'node:worker_threads';
import { CacheWriteError } from '../artifacts';
import { Indexer, type IndexerSetup, type OnRead, type Task, type TaskResult } from './index-part';

export type WorkerReply =
  { results: TaskResult[] } | { failure: string } | { read: Parameters<OnRead> };

const indexer = new Indexer(workerData as IndexerSetup);
const reply = (message: WorkerReply): void => parentPort?.postMessage(message);

parentPort?.on('message', (tasks: Task[]) => {
  indexer
    .index(tasks, (...read) => reply({ read }))
    .then(
      (results) => reply({ results }),
      (error: unknown) => {
        // Anything else ends the worker, and the pool then loses only the file that did it.
        if (!(error instanceof CacheWriteError)) throw error;
        reply({ failure: error.message });
      },
    );
});
