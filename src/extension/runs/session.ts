import type * as vscode from 'vscode';
import type { Freshness, Progress, RunRequests, Triage, TriageRequest } from '../../core/model/run';
import { formatSeconds, plural } from '../../core/model/text';
import type { OpenRun } from '../api';
import { isAbort } from '../engine/engine-process';
import { RemoteRun } from '../engine/remote-run';
import { describeError, reportError } from '../notify';
import { cacheOptions } from './cache-options';
import { engineScript } from './locations';
import { describeWorkspace } from './workspace';

/** Why a run is read: it was asked for, it has changed on disk, or its index is to be made anew. */
export type Reading = 'asked' | 'changed' | 'anew';

/** One open run: its engine, and the last thing that the engine concluded. */
export class RunSession implements OpenRun {
  readonly remote: RemoteRun;
  readonly engine: RunRequests;
  state: OpenRun['state'] = 'indexing';
  triage: Triage | null = null;
  request: TriageRequest = {};
  /** Why the run could not be opened. */
  failure: string | null = null;
  /** The workspace has changed since the run was analysed. */
  outdated = false;

  name: string;

  private fingerprint: string | undefined;
  private onProgress: ((progress: Progress) => void) | undefined;
  private analysis = new AbortController();

  constructor(
    readonly path: string,
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
    private readonly listener: { onChange(): void; onWake(): void },
  ) {
    this.name = path;
    this.remote = new RemoteRun(engineScript(context), () => ({ path, ...cacheOptions(context) }), {
      onStart: () => this.state === 'ready' && listener.onWake(),
      onProgress: (progress) => this.onProgress?.(progress),
      onEarlyTriage: (triage) => this.state === 'indexing' && this.update('indexing', triage),
      onOutput: (text) => log.warn(text.trimEnd()),
    });
    this.engine = this.remote.requests;
  }

  /**
   * Indexes the run, or reads it from the cache. Throws what went wrong, and stays `failed`. If it
   * is cancelled, findings that still hold come back.
   */
  async load(
    reading: Reading,
    onProgress: (progress: Progress) => void,
    signal: AbortSignal,
  ): Promise<void> {
    const started = performance.now();
    this.log.info(`Opening ${this.path}`);
    // A restored editor may have started the engine already, and must not be cut off.
    const startsAnew = reading === 'anew' || this.state !== 'indexing';
    const earlier = this.state === 'ready' && reading !== 'changed' ? this.triage : null;
    this.analysis.abort();
    this.onProgress = onProgress;
    this.failure = null;
    this.update('indexing', null);
    try {
      if (startsAnew) await this.remote.reset(reading === 'anew');
      this.outdated = false;
      this.request = describeWorkspace(this.context, this.path);
      const triage = await this.engine.triage(this.request, signal);
      this.fingerprint = (await this.engine.freshness({}, signal)).fingerprint;
      this.log.info(
        `Opened ${this.path} in ${formatSeconds((performance.now() - started) / 1000)}: ` +
          `${plural(triage.files.length, 'file')}, ${plural(triage.findings.length, 'finding')}`,
      );
      this.update('ready', triage);
    } catch (error) {
      if (signal.aborted) await this.remote.reset(false);
      if (signal.aborted && earlier) this.update('ready', earlier);
      else {
        this.failure = signal.aborted
          ? `Reading ${this.name} was cancelled.`
          : describeError(error, `Could not open ${this.name}: `);
        this.update('failed', null);
      }
      throw error;
    } finally {
      this.onProgress = undefined;
    }
    void this.catchUp();
  }

  /** How the files on disk differ from those that the findings came from. */
  async change(): Promise<Freshness['change']> {
    if (this.state !== 'ready') return 'none';
    const { fingerprint, change } = await this.engine.freshness({});
    return fingerprint === this.fingerprint ? change : 'replaced';
  }

  /** If the workspace has changed, finds the run's places in it and applies its signatures again. */
  async catchUp(): Promise<void> {
    if (!this.outdated || this.state !== 'ready') return;
    this.outdated = false;
    this.analysis.abort();
    this.analysis = new AbortController();
    const request = describeWorkspace(this.context, this.path);
    try {
      const triage = await this.engine.triage(request, this.analysis.signal);
      this.request = request;
      this.update('ready', triage);
    } catch (error) {
      if (!isAbort(error)) reportError(this.log, error, `Could not analyse ${this.name} again: `);
    }
  }

  private update(state: OpenRun['state'], triage: Triage | null): void {
    this.state = state;
    this.triage = triage;
    this.listener.onChange();
  }
}
