import { parentPort, Worker, type WorkerOptions } from 'node:worker_threads';
import {
  Client,
  Server,
  type ClientMessage,
  type Handlers,
  type Protocol,
  type ServerMessage,
} from './channel';

/** A worker thread, and the channel to it. */
export class Thread<P extends Protocol> extends Client<P> {
  private readonly worker: Worker;

  constructor(script: string, options?: WorkerOptions) {
    const worker = new Worker(script, options);
    super((message) => worker.postMessage(message));
    this.worker = worker;
    worker.on('message', (message: ServerMessage) => this.receive(message));
    worker.on('error', (error) => this.close(error));
    worker.on('exit', () => this.close(new Error('the worker ended')));
  }

  async stop(): Promise<void> {
    this.close(new Error('the worker ended'));
    await this.worker.terminate();
  }
}

/** Answers the thread that started this one. */
export function serveParent<P extends Protocol>(handlers: Handlers<P>): Server<P> {
  const server = new Server<P>(handlers, (message) => parentPort?.postMessage(message));
  parentPort?.on('message', (message: ClientMessage) => server.receive(message));
  return server;
}
