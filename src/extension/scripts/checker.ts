import { Thread } from '../../core/model/threads';
import type { ScriptAnalysis } from '../../core';
import type { CheckProtocol, CheckRequest } from './worker';

const IDLE_MS = 120_000;

/** Runs the script checks, one file at a time, on a thread that ends when it is idle. */
export class ScriptChecker {
  private worker: Thread<CheckProtocol> | undefined;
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
    void this.worker?.stop();
    this.worker = undefined;
  }

  private async ask(request: CheckRequest): Promise<ScriptAnalysis> {
    clearTimeout(this.idle);
    try {
      this.worker ??= new Thread(this.script);
      const analysis = await this.worker.request('check', request);
      this.idle = setTimeout(() => this.dispose(), IDLE_MS);
      return analysis;
    } catch (error) {
      // A parser that has failed may be left broken.
      this.dispose();
      throw error;
    }
  }
}
