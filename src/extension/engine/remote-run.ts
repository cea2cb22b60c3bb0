import type { Progress, RunRequests, Triage } from '../../core/model/run';
import { EngineProcess, runClosed } from './engine-process';
import type { OpenRequest } from './protocol';

export interface EngineListener {
  /** A process was started, which reads the run as it is on disk now. */
  onStart(): void;
  onProgress(progress: Progress): void;
  onEarlyTriage(triage: Triage): void;
  /** What the process wrote to standard error. */
  onOutput(text: string): void;
}

/** What the language itself asks of any object. */
const PROBES = ['then', 'toJSON'];

/** A run served by an engine process, which a request starts whenever there is none. */
export class RemoteRun {
  /** Forwards whatever the core's table offers, which the extension host need not load. */
  readonly requests = new Proxy({} as RunRequests, {
    get: (_, name: keyof RunRequests) =>
      PROBES.includes(name)
        ? undefined
        : async (request: unknown, signal?: AbortSignal) =>
            this.connect().request('ask', { name, request }, signal),
  });

  private process: EngineProcess | undefined;
  private reindexNext = false;
  private closed = false;

  constructor(
    private readonly script: string,
    private readonly openRequest: () => OpenRequest,
    private readonly listener: EngineListener,
  ) {}

  /** The next request opens the run anew, so files that changed on disk are read again. */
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
    if (this.process?.open) return this.process;
    const process = new EngineProcess(this.script, this.listener.onOutput);
    process.on('progress', this.listener.onProgress);
    process.on('earlyTriage', this.listener.onEarlyTriage);
    // The requests that wait behind this one fail with its error; later ones try again.
    process
      .request('open', { ...this.openRequest(), reindex: this.reindexNext })
      .catch((error: Error) => process.stop(error));
    this.reindexNext = false;
    this.process = process;
    this.listener.onStart();
    return process;
  }
}
