import type { Run } from '../../core/model/run';
import { EngineProcess, runClosed, type EngineListener } from './engine-process';
import type { OpenRequest, ReplyOf, RequestOf, RunMethod } from './protocol';

/** A run served by an engine process, which a call starts whenever there is none. */
export class RemoteRun implements Run {
  readonly triage = this.forward('triage');
  readonly locateTests = this.forward('locateTests');
  readonly timeline = this.forward('timeline');
  readonly latency = this.forward('latency');
  readonly digest = this.forward('digest');
  readonly records = this.forward('records');
  readonly offsetOf = this.forward('offsetOf');
  readonly countBy = this.forward('countBy');
  readonly histogram = this.forward('histogram');
  readonly record = this.forward('record');
  readonly lines = this.forward('lines');

  private process: EngineProcess | undefined;
  private reindexNext = false;
  private closed = false;

  constructor(
    private readonly script: string,
    private readonly openRequest: () => OpenRequest,
    private readonly listener: EngineListener,
  ) {}

  /** The next call opens the run anew, so files that changed on disk are read again. */
  async reset(reindex: boolean): Promise<void> {
    this.reindexNext = reindex;
    await this.process?.stop();
  }

  /** Ends the process if it has nothing to do. */
  async rest(): Promise<void> {
    if (!this.process?.busy) await this.process?.stop();
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.process?.stop();
  }

  private connect(): EngineProcess {
    if (this.closed) throw runClosed();
    if (this.process?.alive) return this.process;
    const process = new EngineProcess(this.script, this.listener);
    // The calls that wait behind this one fail with its error; later ones try again.
    process
      .call('open', { ...this.openRequest(), reindex: this.reindexNext })
      .catch((error: Error) => process.stop(error));
    this.reindexNext = false;
    return (this.process = process);
  }

  private forward<Method extends RunMethod>(
    method: Method,
  ): (request: RequestOf<Method>, signal?: AbortSignal) => Promise<ReplyOf<Method>> {
    return async (request, signal): Promise<ReplyOf<Method>> =>
      this.connect().call(method, request, signal);
  }
}
