import type * as vscode from 'vscode';
import type { Position } from '../core/model/records';
import type { RunRequests, Selection, Triage, TriageRequest } from '../core/model/run';
import type { ObjectAddress } from '../core/model/subjects';

/** A run that the user has open. */
export interface OpenRun {
  /** Absolute; identifies the run. */
  readonly path: string;
  readonly name: string;
  readonly state: 'indexing' | 'ready' | 'failed';
  /** Early findings while indexing, then the whole result; replaced when sources change. */
  readonly triage: Triage | null;
  /** The workspace as `triage` was told of it. Pass it to `engine.timeline` too. */
  readonly request: TriageRequest;
  /** The core's facade, served from another process. Calls wait until indexing ends. */
  readonly engine: RunRequests;
}

export interface Runs {
  readonly all: readonly OpenRun[];
  /** The run that the user last worked with. */
  readonly active: OpenRun | undefined;
  /** A run was opened, closed or made active, or its state or triage changed. */
  readonly onDidChange: vscode.Event<void>;
  get(path: string): OpenRun | undefined;
  /** Resolves when indexed; undefined if that failed or was cancelled, which the user is told. */
  open(path: string): Promise<OpenRun | undefined>;
  /** Makes the run the one that the side panel shows. */
  select(run: OpenRun): void;
  close(run: OpenRun): Promise<void>;
  /** The run that a command should act on. Asks, or offers to open one, when that is not clear. */
  pick(): Promise<OpenRun | undefined>;
  /** Opens a line of the run read-only, also inside an archive or a very large file. */
  reveal(run: OpenRun, position: Position): Promise<void>;
}

/** The webviews. Commands and trees open them through this. */
export interface Workbench {
  showFinding(
    run: OpenRun,
    findingId: string,
    options?: { preserveFocus?: boolean },
  ): Promise<void>;
  /** The timeline above the records. `around` scrolls to a record and selects it. */
  showRecords(
    run: OpenRun,
    view?: Partial<Selection> & { focus?: 'timeline' | 'query'; around?: Position },
  ): Promise<void>;
  showObject(run: OpenRun, address: ObjectAddress): Promise<void>;
  /** The query in the run's records view, if that is open. */
  currentSelection(run: OpenRun): Selection | undefined;
}

/** What each feature is given when the extension starts. */
export interface Services {
  context: vscode.ExtensionContext;
  log: vscode.LogOutputChannel;
  runs: Runs;
  workbench: Workbench;
}
