import * as vscode from 'vscode';
import { outlineRun, reasonText } from '../../core';
import type { Triage } from '../../core/model/run';
import { guard } from '../../core/model/secrets';
import { isFailure } from '../../core/model/tests';
import { formatCount, shorten } from '../../core/model/text';
import { sum } from '../../core/model/collections';
import type { OpenRun } from '../api';
import type { FindingCursor } from '../palette/finding-cursor';
import type { RunSession } from '../runs/session';
import { openSource, registerCommands, setContext, type Shell } from '../shell';
import { damagedFiles, fileRoots } from './files';
import { icon, type Children, type PanelNode } from './node';
import { outlineRoots } from './outline';
import { recordRoots } from './records';
import { runRoots } from './runs';
import { testRoots } from './tests';
import { PanelTree, tooltipParagraphs } from './tree';
import { countFindings, describeEnding, describeResult, describeTests } from './wording';

type Roots = (run: OpenRun, triage: Triage) => Children | Promise<Children>;

const MESSAGE_REASON = 200;
/** A message wraps only between words, and one that is too long would push it over the edge. */
const UNBREAKABLE = /[^\s-]{24}(?=[^\s-]{4})/g;
const NOTHING: Children = { nodes: [], total: 0 };

/** The views of the activity bar. All but Runs show the active run. */
export function registerPanel(shell: Shell, cursor: FindingCursor): void {
  const { context, runs } = shell;
  const ofActiveRun = (roots: Roots, needsIndex = false): Children | Promise<Children> => {
    const run = runs.active;
    return run?.triage && (run.state === 'ready' || !needsIndex) ? roots(run, run.triage) : NOTHING;
  };
  const runList = new PanelTree('inquest.runs', () => runRoots(runs));
  const findings = new PanelTree('inquest.findings', (limit) =>
    runs.active?.state === 'failed'
      ? waysOut(shell, runs.active)
      : ofActiveRun((run, triage) => outlineRoots(run, triage, limit)),
  );
  const tests = new PanelTree('inquest.tests', () => ofActiveRun(testRoots));
  const records = new PanelTree('inquest.sources', () => ofActiveRun(recordRoots, true));
  const files = new PanelTree('inquest.files', () => ofActiveRun(fileRoots));
  const trees = [runList, findings, tests, records, files];

  let shown: unknown[] = [];
  function update(): void {
    setContext('hasRun', runs.paths.length > 0);
    setContext('severalRuns', runs.all.length > 1);
    runList.refresh();
    const run = runs.active;
    const showing = [run, run?.state, run?.triage];
    if (showing.every((part, index) => part === shown[index])) return;
    shown = showing;
    for (const tree of [findings, tests, records, files]) tree.refresh();
    const triage = run?.triage;
    const ready = run?.state === 'ready' ? triage : undefined;
    const troubles =
      triage && (triage.tests.filter(isFailure).length || countFindings(triage, 'error'));
    const recordCount = ready ? sum(Object.values(ready.records)) : undefined;
    const damaged = triage ? damagedFiles(triage).length : 0;
    findings.view.description = run?.name;
    findings.view.message = run && findingsMessage(run)?.replace(UNBREAKABLE, '$&\u200b');
    findings.view.badge = { value: troubles ?? 0, tooltip: triage ? describeResult(triage) : '' };
    tests.view.description = triage?.tests.length ? describeTests(triage) : undefined;
    setContext('hasTests', Boolean(triage?.tests.length));
    records.view.description = recordCount ? `${formatCount(recordCount)} · UTC` : undefined;
    records.view.message = recordCount === 0 ? 'The run holds no logs or events.' : undefined;
    // A folded view hides its description, and damage should be seen.
    files.view.title = damaged > 0 ? `Files (${formatCount(damaged)} not read in full)` : 'Files';
  }

  const restoreIfSeen = (): void => {
    if (trees.some((tree) => tree.view.visible)) runs.restore();
  };
  context.subscriptions.push(
    ...trees,
    ...trees.map((tree) => tree.view.onDidChangeVisibility(restoreIfSeen)),
    runs.onDidChange(update),
    cursor.onDidMove((id) => void findings.select((node) => node.finding?.id === id)),
  );
  registerItemCommands(shell);
  update();
  restoreIfSeen();
}

function findingsMessage({ name, state, triage, failure }: RunSession): string | undefined {
  if (state === 'failed') return failure ?? undefined;
  if (!triage) return `Indexing ${name}…`;
  if (state === 'indexing') return 'Large files are still being read. Findings may change.';
  // A row is cut at the panel's edge, but a message wraps: the answer can be read in full.
  const { failed } = outlineRun(triage);
  const [first] = failed;
  if (!first) return describeEnding(triage);
  const isOne = failed.every(({ chain }) => chain.at(-1) === first.chain.at(-1));
  const root = isOne ? first.chain.at(-1) : undefined;
  const reason =
    failed.length === 1 ? `Reason: ${shorten(reasonText(first.tests[0]), MESSAGE_REASON)}` : '';
  return [describeEnding(triage), root ? `Cause: ${root.title}` : reason].join(' ').trim();
}

function waysOut({ runs }: Shell, run: OpenRun): Children {
  const retry = (): Promise<void> => runs.reload(run, false);
  const nodes = [
    { key: 'retry', run, label: 'Try Again', icon: icon('refresh'), open: retry },
    { key: 'close', run, label: 'Close Run', icon: icon('close'), open: () => runs.close(run) },
  ];
  return { nodes, total: nodes.length };
}

function registerItemCommands(shell: Shell): void {
  const { runs, workbench } = shell;
  registerCommands(shell, {
    openItem: ({ run, open, finding, position, source }: PanelNode) => {
      if (open) return open();
      if (finding) return workbench.showFinding(run, finding.id);
      if (position) return runs.reveal(run, position);
      return source && openSource(source);
    },
    openItemSource: ({ source }: PanelNode) => source && openSource(source),
    showItemRecords: ({ run, query }: PanelNode) => workbench.showRecords(run, { query }),
    copyItem: (node: PanelNode) =>
      vscode.env.clipboard.writeText(guard(tooltipParagraphs(node).join('\n'))),
  });
}
