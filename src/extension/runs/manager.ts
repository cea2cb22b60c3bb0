import { existsSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { distinctNames } from '../../core';
import type { Position } from '../../core/model/records';
import type { Freshness } from '../../core/model/run';
import type { OpenRun, Runs } from '../api';
import { parseAddress } from '../documents/address';
import { RunDocuments } from '../documents/run-documents';
import { isAbort } from '../engine/engine-process';
import { inform, reportError } from '../notify';
import { chooseRunPath } from './choose';
import { withIndexingProgress, withProgressIfSlow } from './progress';
import { readPaths, storePaths } from './remembered';
import { followSamples, sampleAt, sampleRuns } from './samples';
import { RunSession, type Reading } from './session';
import { watchWorkspace } from './workspace';

const OPEN_KEY = 'inquest.openRuns';
const RECENT_KEY = 'inquest.recentRuns';
const RECENT_LIMIT = 12;
/** Runs beyond the last few used give up their process until they are asked something. */
const AWAKE_LIMIT = 3;

/** The runs that are open in this window. */
export class RunManager implements Runs, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  readonly documents = new RunDocuments(this);

  private readonly sessions = new Map<string, RunSession>();
  private readonly loads = new Map<RunSession, Promise<void>>();
  private readonly rereading = new Set<RunSession>();
  /** Paths of the open runs, last used first. Those with no session await `restore`. */
  private used: string[];
  private watcher: vscode.Disposable | undefined;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const remembered = readPaths(context.workspaceState.get(OPEN_KEY));
    this.used = followSamples(context, remembered);
  }

  /** By path, so that they keep their places from one session to the next. */
  get all(): RunSession[] {
    return [...this.sessions.values()].sort((a, b) =>
      a.path.localeCompare(b.path, 'en', { numeric: true }),
    );
  }

  get active(): RunSession | undefined {
    return this.sessions.get(this.used[0] ?? '');
  }

  /** Open runs, and those of the last session that have not been needed yet. */
  get paths(): readonly string[] {
    return this.used;
  }

  get(runPath: string): RunSession | undefined {
    if (this.used.includes(runPath)) this.restore();
    return this.sessions.get(runPath);
  }

  /** Brings back the runs of the last session, one after another. */
  restore(): void {
    const waiting = this.used.filter((runPath) => !this.sessions.has(runPath));
    let previous = Promise.resolve();
    for (const session of waiting.map((runPath) => this.add(runPath))) {
      previous = previous.then(() => {
        if (session.state === 'indexing' && this.isOpen(session)) return this.load(session);
      });
    }
    if (waiting.length > 0) this.changes.fire();
  }

  async open(location: string): Promise<OpenRun | undefined> {
    // A Uri spells a Windows drive letter in one way, whatever was typed.
    const runPath = vscode.Uri.file(path.resolve(location)).fsPath;
    const session = this.sessions.get(runPath) ?? this.add(runPath);
    const isNew = !this.used.includes(runPath);
    this.select(session);
    this.restore();
    if (session.state !== 'ready') await this.load(session);
    if (session.state !== 'ready' || !this.isOpen(session)) {
      if (isNew) await this.close(session);
      return undefined;
    }
    const recent = [runPath, ...this.recent().filter((other) => other !== runPath)];
    void this.context.globalState.update(RECENT_KEY, storePaths(recent.slice(0, RECENT_LIMIT)));
    return session;
  }

  /** Reads the run from disk again: what changed, or with `reindex` all of it. */
  async reload(run: OpenRun, reindex: boolean): Promise<void> {
    const session = this.sessions.get(run.path);
    if (session) await this.load(session, reindex ? 'anew' : 'asked');
  }

  select(run: OpenRun): void {
    if (!this.isOpen(run) || this.used[0] === run.path) return;
    this.remember([run.path, ...this.used.filter((other) => other !== run.path)]);
    void this.active?.catchUp();
    void this.followDisk(this.active);
    this.restIdleEngines();
  }

  async close(run: OpenRun): Promise<void> {
    const session = this.sessions.get(run.path);
    if (session !== run) return;
    this.sessions.delete(run.path);
    this.remember(this.used.filter((other) => other !== run.path));
    await session.remote.close();
    this.log.info(`Closed ${run.path}`);
  }

  async pick(): Promise<OpenRun | undefined> {
    const runPath = this.used[0] ?? (await this.choose('No run is open. Open one first'));
    return runPath === undefined ? undefined : this.open(runPath);
  }

  /** Asks for a run to open. */
  choose(prompt?: string): Promise<string | undefined> {
    const recent = this.recent().filter((runPath) => existsSync(runPath));
    return chooseRunPath(recent, Object.values(sampleRuns(this.context)), prompt);
  }

  async reveal(run: OpenRun, position: Position): Promise<void> {
    // The position came from the old files, and would point at some other line of the new.
    const opening = this.followDisk(this.sessions.get(run.path), ['replaced']).then((changed) =>
      changed ? undefined : this.documents.reveal(run, position),
    );
    await withProgressIfSlow(`Reading ${path.posix.basename(position.file)}…`, opening).catch(
      (error: unknown) => {
        if (!isAbort(error)) reportError(this.log, error, `Could not open ${position.file}: `);
      },
    );
  }

  dispose(): void {
    for (const session of this.sessions.values()) void session.remote.close();
    this.watcher?.dispose();
    this.documents.dispose();
    this.changes.dispose();
  }

  private isOpen(run: OpenRun): boolean {
    return this.sessions.get(run.path) === run;
  }

  private recent(): string[] {
    return readPaths(this.context.globalState.get(RECENT_KEY));
  }

  private remember(paths: string[]): void {
    this.used = paths;
    void this.context.workspaceState.update(OPEN_KEY, storePaths(paths));
    this.nameRuns();
    this.changes.fire();
  }

  /** Two downloads often have one name, and then their folders tell them apart. */
  private nameRuns(): void {
    const sessions = [...this.sessions.values()];
    const others = sessions.filter((session) => !sampleAt(this.context, session.path));
    const names = distinctNames(others.map((session) => session.path));
    for (const session of sessions)
      session.name = sampleAt(this.context, session.path)?.name ?? names[others.indexOf(session)]!;
  }

  private add(runPath: string): RunSession {
    const session: RunSession = new RunSession(runPath, this.context, this.log, {
      onChange: () => this.changes.fire(),
      onWake: () => void this.followDisk(session),
    });
    this.sessions.set(runPath, session);
    this.nameRuns();
    this.watcher ??= vscode.Disposable.from(
      watchWorkspace((onlySources) => void this.followWorkspace(onlySources)),
      // Problems and the Testing view open a run's lines without asking.
      vscode.workspace.onDidOpenTextDocument(({ uri }) =>
        this.followDisk(this.sessions.get(parseAddress(uri)?.run ?? ''), ['replaced']),
      ),
      // A new download is made in another window.
      vscode.window.onDidChangeWindowState(
        ({ focused }) => focused && this.followDisk(this.active),
      ),
    );
    return session;
  }

  /** Starts to read a run again if it has changed on disk, and resolves to whether it has. */
  private async followDisk(
    session: RunSession | undefined,
    changes: Freshness['change'][] = ['replaced', 'grown'],
  ): Promise<boolean> {
    // A run that cannot be read now says so when it is asked something.
    const change = await session?.change().catch(() => undefined);
    if (!session || !this.isOpen(session)) return false;
    if (this.rereading.has(session)) return true;
    if (!change || !changes.includes(change) || session.state !== 'ready') return false;
    inform(`${session.name} has changed on disk, so it is read again.`);
    this.documents.unmark(session);
    this.rereading.add(session);
    void this.load(session, 'changed').finally(() => this.rereading.delete(session));
    return true;
  }

  private load(session: RunSession, reading: Reading = 'asked'): Promise<void> {
    const underWay = this.loads.get(session);
    if (underWay) return underWay;
    const title = `${reading === 'anew' ? 'Re-indexing' : 'Opening'} ${session.name}`;
    const loading = new AbortController();
    const cancel = (): void => {
      loading.abort();
      inform(`${title} was cancelled.`);
    };
    const load = withIndexingProgress(title, cancel, (onProgress) =>
      session.load(reading, onProgress, loading.signal),
    )
      .catch((error: unknown) => {
        if (!isAbort(error)) reportError(this.log, error, `Could not open ${session.name}: `);
      })
      .finally(() => {
        this.loads.delete(session);
        this.restIdleEngines();
      });
    this.loads.set(session, load);
    return load;
  }

  /** A saved file does not wake resting runs: they catch up when they are selected. */
  private async followWorkspace(onlySources: boolean): Promise<void> {
    for (const session of this.sessions.values()) session.outdated = true;
    for (const runPath of this.used.slice(0, onlySources ? AWAKE_LIMIT : undefined)) {
      await this.sessions.get(runPath)?.catchUp();
      this.restIdleEngines();
    }
  }

  private restIdleEngines(): void {
    for (const runPath of this.used.slice(AWAKE_LIMIT)) {
      void this.sessions.get(runPath)?.remote.rest();
    }
  }
}
