import * as vscode from 'vscode';
import { type Difference, NO_DIFFERENCE, listSections, type DifferenceSection } from '../../core';
import { formatCount } from '../../core/model/text';
import type { OpenRun } from '../api';
import { inform } from '../notify';
import { icon, listNodes, severityIcon, type Children, type PanelNode } from '../panel/node';
import { PanelTree } from '../panel/tree';
import { plainText } from '../plain-text';
import { askOnce } from '../runs/ask-once';
import { cacheOptions } from '../runs/cache-options';
import { describeWorkspace } from '../runs/workspace';
import { setContext, type Shell } from '../shell';
import { cancellably, givenPath } from './asking';

const VIEW = 'inquest.comparison';
const ICONS: Record<DifferenceSection['kind'], string> = {
  failures: 'error',
  messages: 'output',
  findings: 'search',
  tests: 'beaker',
  events: 'bell',
  latency: 'watch',
};
/** A longer section would push the others out of sight. */
const UNFOLDED_ROWS = 5;

/** The view of what a run has that a passing run lacks. */
export class PassingComparison implements vscode.Disposable {
  private readonly tree = new PanelTree(VIEW, () => this.roots());
  private readonly listener: vscode.Disposable;
  private shown: { run: OpenRun; difference: Difference } | undefined;

  constructor(private readonly shell: Shell) {
    this.listener = shell.runs.onDidChange(() => {
      const run = this.shown?.run;
      if (run && (run.state !== 'ready' || !shell.runs.all.some((each) => each === run)))
        this.clear();
    });
  }

  async start(target: unknown): Promise<void> {
    const { context, runs } = this.shell;
    const run = await runs.pick();
    const passingPath = run && (givenPath(target) ?? (await this.askForPassing(run)));
    if (!run || passingPath === undefined) return;
    const wasOpen = new Set<OpenRun>(runs.all);
    const passing = await runs.open(passingPath);
    runs.select(run);
    if (passing === run) return inform('That is the run itself. Choose a run that passed.');
    if (!passing?.triage || !run.triage) return;
    const workspace = describeWorkspace(context, run.path);
    const request = { runs: [run.path], passing: passing.path, workspace };
    try {
      const comparison = await cancellably(`Comparing ${run.name} with ${passing.name}`, (signal) =>
        askOnce(this.shell, (engine) =>
          engine.request('compare', { request, cache: cacheOptions(context) }, signal),
        ),
      );
      await this.show(run, passing.name, comparison.runs[0]!.difference!);
    } finally {
      if (!wasOpen.has(passing)) await runs.close(passing);
    }
  }

  clear(): void {
    this.shown = undefined;
    setContext('hasComparison', false);
    this.tree.refresh();
  }

  dispose(): void {
    this.listener.dispose();
    this.tree.dispose();
  }

  private async show(run: OpenRun, passingName: string, difference: Difference): Promise<void> {
    this.shown = { run, difference };
    const notes = [...difference.caveats, ...(this.roots().total === 0 ? [NO_DIFFERENCE] : [])];
    this.tree.view.message = [`What ${run.name} has that ${passingName} lacks.`, ...notes].join(
      ' ',
    );
    this.tree.refresh();
    setContext('hasComparison', true);
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  private roots(): Children {
    if (!this.shown) return { nodes: [], total: 0 };
    const { run, difference } = this.shown;
    return listNodes(listSections(difference), (section, at) =>
      sectionNode(section, run, this.shell, at === 0),
    )(Infinity);
  }

  private async askForPassing(run: OpenRun): Promise<string | undefined> {
    const { runs } = this.shell;
    const placeHolder = plainText(`A passing run to compare ${run.name} with`);
    const failures = ({ triage }: OpenRun): number =>
      triage?.tests.filter(({ status }) => status === 'failed').length ?? Infinity;
    const others = runs.all
      .filter((other) => other !== run && other.state === 'ready')
      .sort((a, b) => failures(a) - failures(b))
      .map((other) => ({
        label: plainText(other.name),
        description:
          failures(other) === 0 ? 'no test failed' : `${formatCount(failures(other))} failed`,
        detail: plainText(other.path),
        path: other.path as string | undefined,
      }));
    const another = { label: '$(folder-opened) Open Another Run…', path: undefined };
    const choice =
      others.length > 0
        ? await vscode.window.showQuickPick([...others, another], { placeHolder })
        : another;
    return choice && (choice.path ?? runs.choose(placeHolder));
  }
}

function sectionNode(
  { kind, title, rows }: DifferenceSection,
  run: OpenRun,
  { workbench }: Shell,
  leads: boolean,
): PanelNode {
  return {
    key: kind,
    run,
    label: title,
    description: formatCount(rows.length),
    icon: icon(ICONS[kind]),
    expanded: leads || rows.length <= UNFOLDED_ROWS,
    children: listNodes(rows, ({ text, note, severity, at, findingId, query }, index) => ({
      key: String(index),
      run,
      label: text,
      description: note,
      icon: severityIcon(severity),
      status: severity,
      details: [text, note, at && `${at.file}:${at.line}`],
      position: at && { file: at.file, line: at.line },
      finding: run.triage?.findings.find(({ id }) => id === findingId),
      query,
      open: query === undefined ? undefined : () => workbench.showRecords(run, { query }),
    })),
  };
}
