import * as vscode from 'vscode';
import type { Finding } from '../../core/model/findings';
import type { OpenRun, Runs, Workbench } from '../api';

/** Which finding the user is on, for Next and Previous Finding and for the panel's selection. */
export class FindingCursor implements vscode.Disposable {
  private readonly moves = new vscode.EventEmitter<string>();
  /** Gives the id of the finding, which is in the active run. */
  readonly onDidMove = this.moves.event;
  private readonly current = new WeakMap<OpenRun, string>();

  /** A workbench that moves the cursor to each finding that it is asked to show. */
  follow(workbench: Workbench, runs: Runs): Workbench {
    return {
      ...workbench,
      showFinding: (run, id, ...options) => {
        runs.select(run);
        this.current.set(run, id);
        this.moves.fire(id);
        return workbench.showFinding(run, id, ...options);
      },
    };
  }

  /** The finding after or before the current one, going round at the ends. */
  neighbour(run: OpenRun, step: 1 | -1): Finding | undefined {
    const findings = run.triage?.findings ?? [];
    const index = findings.findIndex((finding) => finding.id === this.current.get(run));
    return findings.at(index < 0 ? Math.min(0, step) : (index + step) % findings.length);
  }

  dispose(): void {
    this.moves.dispose();
  }
}
