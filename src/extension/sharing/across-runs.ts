import path from 'node:path';
import * as vscode from 'vscode';
import {
  groupFailures,
  type FailureGroup,
  distinctNames,
  describeGroups,
  describeSeen,
  formatMinute,
} from '../../core';
import { plural } from '../../core/model/text';
import type { OpenRun, Services } from '../api';
import { inform } from '../notify';
import { icon, listNodes, severityIcon, type PanelNode } from '../panel/node';
import { PanelTree } from '../panel/tree';
import { plainText } from '../plain-text';
import { askOnce } from '../runs/ask-once';
import { cancellably, givenPath } from './asking';

const VIEW = 'inquest.acrossRuns';

/** The failures of all open runs, grouped by signature. */
export function registerAcrossRuns({ context, runs }: Services): void {
  let ready: OpenRun[] = [];
  let shown: unknown[] = [];
  let groups: FailureGroup[] = [];
  const tree = new PanelTree(VIEW, (limit) =>
    listNodes(groups, (group) => groupNode(group, ready))(limit),
  );
  const update = (): void => {
    ready = runs.all.filter(({ state }) => state === 'ready');
    const triages = ready.map(({ triage }) => triage);
    if (triages.length === shown.length && triages.every((each, at) => each === shown[at])) return;
    shown = triages;
    groups = groupFailures(triages);
    tree.view.description = describeGroups(groups, ready.length);
    tree.view.message = groups.length === 0 ? 'No open run has an error or a warning.' : undefined;
    tree.refresh();
  };
  context.subscriptions.push(tree, runs.onDidChange(update));
}

function groupNode(group: FailureGroup, runs: readonly OpenRun[]): PanelNode {
  const { signature, title, severity, sightings, jobs, platforms } = group;
  const names = distinctNames(runs.map((run) => run.path));
  const latestFirst = sightings.toSorted((a, b) => (b.time ?? 0) - (a.time ?? 0));
  return {
    key: signature,
    run: runs[sightings[0]!.run]!,
    // A narrow panel cuts the title, so the count goes before it.
    label: `${sightings.length}× ${title}`,
    description: describeSeen(group),
    icon: severityIcon(severity),
    status: severity,
    details: [
      title,
      `In ${sightings.length} of ${plural(runs.length, 'run')}, ${describeSeen(group)}`,
      jobs.length > 0 && `Jobs: ${jobs.join(', ')}`,
      platforms.length > 0 && `Platforms: ${platforms.join(', ')}`,
      signature,
    ],
    children: listNodes(latestFirst, ({ run: index, finding, time }) => {
      const run = runs[index]!;
      const { name, platform, build } = run.triage?.job ?? {};
      return {
        key: run.path,
        run,
        label: time === null ? names[index]! : formatMinute(time),
        description: [platform, time !== null && names[index], name].filter(Boolean).join(' · '),
        icon: icon('history'),
        details: [finding.title, [name, build, platform].filter(Boolean).join(' · '), run.path],
        finding,
      };
    }),
  };
}

export async function openRuns(services: Services, target: unknown): Promise<void> {
  const { runs } = services;
  const given = givenPath(target);
  const folders = given === undefined ? await askForFolders() : [given];
  // Several folders are the runs themselves; one holds them.
  const paths =
    folders.length === 1
      ? await askOnce(services, (engine) => engine.request('findRuns', { folder: folders[0]! }))
      : folders;
  if (paths.length === 0) return;
  await cancellably('Opening runs', async (signal, progress) => {
    for (const [index, runPath] of paths.entries()) {
      if (signal.aborted) break;
      const message = plainText(`${index + 1} of ${paths.length}, ${path.basename(runPath)}`);
      progress.report({ message, increment: 100 / paths.length });
      await runs.open(runPath);
    }
  });
  if (runs.all.length > 1) await vscode.commands.executeCommand(`${VIEW}.focus`);
  else if (runs.all.length === 1) inform('Only one run is open. Open another to compare them.');
}

async function askForFolders(): Promise<string[]> {
  const picked = await vscode.window.showOpenDialog({
    title: 'Open a Folder of Runs, or Several Runs',
    openLabel: 'Open Runs',
    canSelectFolders: true,
    canSelectFiles: false,
    canSelectMany: true,
  });
  return (picked ?? []).map(({ fsPath }) => fsPath);
}
