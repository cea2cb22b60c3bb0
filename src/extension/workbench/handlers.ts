import * as vscode from 'vscode';
import type { Handlers } from '../../core/model/channel';
import type { TimelineSpan } from '../../core/model/charts';
import type { Position } from '../../core/model/records';
import type { Selection, Triage } from '../../core/model/run';
import type { OpenRun, Services } from '../api';
import { clusterHandlers } from '../cluster/handlers';
import { briefTitle } from '../panel/wording';
import { openSource } from '../shell';
import { findingPage } from './finding-page';
import type { Action, ViewKind, WorkbenchProtocol } from './protocol';
import { isLineOfRun, locate, toTablePage } from './record-lookups';

const HISTORY_KEY = 'inquest.queryHistory';
const HISTORY_LENGTH = 50;
const COMMANDS = new Map<Action, string>([
  ['saveQueryAsSignature', 'inquest.saveQueryAsSignature'],
  ['exportRecords', 'inquest.exportRecords'],
  ['copyTriageSummary', 'inquest.copyTriageSummary'],
]);

export interface PanelContext {
  kind: ViewKind;
  runPath: string;
  onSelect(selection: Selection): void;
  onTitle(title: string): void;
}

/** Answers one panel. A view names what it wants by id, and the run's own data says where that is. */
export function createHandlers(
  services: Services,
  panel: PanelContext,
): Handlers<WorkbenchProtocol> {
  const { context, runs, workbench } = services;
  const { kind, runPath } = panel;

  function run(): OpenRun {
    const open = runs.get(runPath);
    if (!open) throw new Error(`${runPath} is no longer open.`);
    return open;
  }

  /** Waits while the run is indexed, unless its early findings already hold what is wanted. */
  async function triage(isEnough?: (early: Triage) => boolean): Promise<Triage> {
    for (;;) {
      const { state, triage, name } = run();
      if (triage && (state === 'ready' || isEnough?.(triage))) return triage;
      if (state === 'failed') throw new Error(`${name} could not be indexed.`);
      await nextEvent(runs.onDidChange);
    }
  }

  async function openLine({ file, line }: Position): Promise<void> {
    const holdsLine = (known: Triage): boolean => isLineOfRun(known, { file, line });
    if (!holdsLine(await triage(holdsLine))) throw new Error(`${file} is not a file of this run.`);
    await runs.reveal(run(), { file, line });
  }

  return {
    ...clusterHandlers(services, run, panel.onTitle),
    identify: () => ({ kind, runPath }),
    async overview(_, signal) {
      const { range, findings } = await triage();
      const titles = new Map(findings.map(({ id, title }) => [id, title]));
      const spans = await run().engine.timeline(run().request, signal);
      // A span that stands for a whole finding leads to its page, not to one of its lines.
      const isWhole = (span: TimelineSpan): boolean =>
        span.group === 'findings' && span.label === titles.get(span.findingId ?? '');
      return {
        range,
        spans: spans.map((span) => (isWhole(span) ? { ...span, at: undefined } : span)),
      };
    },
    rows: async (request, signal) => toTablePage(await run().engine.records(request, signal)),
    locate: (request, signal) => locate(run().engine, request, signal),
    histogram: (request, signal) => run().engine.histogram(request, signal),
    record: (request, signal) => run().engine.record(request, signal),
    values: (request, signal) => run().engine.values(request, signal),
    async history({ add }) {
      const earlier = context.workspaceState.get<string[]>(HISTORY_KEY, []);
      if (!add) return earlier;
      const history = [...new Set([add, ...earlier])].slice(0, HISTORY_LENGTH);
      await context.workspaceState.update(HISTORY_KEY, history);
      return history;
    },
    select: panel.onSelect,
    async finding({ id }) {
      const known = await triage(({ findings }) => findings.some((each) => each.id === id));
      const page = findingPage(known, id);
      if (page) panel.onTitle(briefTitle(page.finding));
      return page;
    },
    openLine,
    async openSource({ findingId, index }) {
      const place = run().triage?.findings.find(({ id }) => id === findingId)?.sources[index];
      if (!place) throw new Error('The finding no longer marks this place.');
      await openSource(place);
    },
    async openTest({ testId }) {
      const test = run().triage?.tests.find(({ id }) => id === testId);
      if (!test) throw new Error('The run has no such test.');
      await (test.source ? openSource(test.source) : openLine(test));
    },
    showFinding: ({ id }) => workbench.showFinding(run(), id),
    showRecords: (target) => workbench.showRecords(run(), target),
    async perform({ action, findingId }) {
      const command = COMMANDS.get(action);
      if (!command) throw new Error(`Unknown action: ${action}`);
      runs.select(run());
      await vscode.commands.executeCommand(command, { findingId });
    },
  };
}

function nextEvent(event: vscode.Event<void>): Promise<void> {
  return new Promise((resolve) => {
    const listener = event(() => {
      listener.dispose();
      resolve();
    });
  });
}
