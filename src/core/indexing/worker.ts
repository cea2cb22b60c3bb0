import { workerData } from 'node:worker_threads';
import type { Server } from '../model/channel';
import { serveParent } from '../model/threads';
import { Indexer, type IndexerSetup, type OnRead, type Task, type TaskResult } from './index-part';
import { tuneCompiler } from './tune-compiler';

export type IndexProtocol = {
  requests: { index(tasks: Task[]): TaskResult[] };
  events: { read: Parameters<OnRead> };
};

tuneCompiler();
const indexer = new Indexer(workerData as IndexerSetup);
const server: Server<IndexProtocol> = serveParent<IndexProtocol>({
  index: (tasks) => indexer.index(tasks, (...read) => server.emit('read', read)),
});
