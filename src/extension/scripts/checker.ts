import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { ScriptAnalysis } from '../../core/sources/scripts';
import type { CheckReply, CheckRequest } from './worker';

const IDLE_MS = 120_000;

/** Runs the script checks, one file at a time, on a thread that ends when it is idle. */
export class ScriptChecker {
  private worker: Worker | undefined;
  private idle: NodeJS.Timeout | undefined;
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly script: string) {}

  /** `prepare` is called when its turn comes, and gives null if typing has overtaken it. */
  check(prepare: () => CheckRequest | null): Promise<ScriptAnalysis | null> {
    const result = this.last.then(prepare).then((request) => request && this.ask(request));
    this.last = result.catch(() => undefined);
    return result;
  }

  dispose(): void {
    clearTimeout(this.idle);
    void this.worker?.terminate();
    this.worker = undefined;
  }

  private async ask(request: CheckRequest): Promise<ScriptAnalysis> {
    clearTimeout(this.idle);
    try {
      this.worker ??= new Worker(this.script);
      this.worker.postMessage(request);
      const [reply] = (await once(this.worker, 'message')) as [CheckReply];
      if ('error' in reply) throw reply.error;
      this.idle = setTimeout(() => this.dispose(), IDLE_MS);
      return reply.analysis;
    } catch (error) {
      // A parser that has failed may be left broken.
      this.dispose();
      throw error;
    }
  }
}
