import * as vscode from 'vscode';
import type { Dated } from '../../core/model/objects';
import type { ObjectAddress } from '../../core/model/subjects';
import { formatClock } from '../../core/model/time';
import type { OpenRun, Services } from '../api';
import { columnForText } from '../columns';
import { LOG_PAGE, type LogPage, logPageText, revisionText } from './document-text';

const SCHEME = 'inquest-object';

/** An object at one revision, or a page of a pod's log. Without `offset`, the last page. */
interface Shown {
  run: string;
  address: ObjectAddress;
  revision?: Dated;
  offset?: number;
}

/** The path is for the tab and the language; the query is what is read back. */
function toUri(shown: Shown): vscode.Uri {
  const { address, revision } = shown;
  const name = revision ? `${address.name} (${moment(revision)}).yaml` : `${address.name}.log`;
  const path = ['', address.namespace ?? [], address.kind, name].flat().join('/');
  return vscode.Uri.from({ scheme: SCHEME, path, query: JSON.stringify(shown) });
}

function shownAt(uri: vscode.Uri): Shown | undefined {
  return uri.scheme === SCHEME ? (JSON.parse(uri.query) as Shown) : undefined;
}

function moment({ time }: Dated): string {
  return time === null ? 'as collected' : formatClock(time);
}

export async function openRevision(
  run: OpenRun,
  address: ObjectAddress,
  revision: Dated,
): Promise<void> {
  const uri = toUri({ run: run.path, address, revision });
  await vscode.window.showTextDocument(uri, { viewColumn: columnForText() });
}

export async function compareRevisions(
  run: OpenRun,
  address: ObjectAddress,
  older: Dated,
  newer: Dated,
): Promise<void> {
  await vscode.commands.executeCommand(
    'vscode.diff',
    ...[older, newer].map((revision) => toUri({ run: run.path, address, revision })),
    `${address.name}: ${moment(older)} ↔ ${moment(newer)}`,
    { viewColumn: columnForText() },
  );
}

/** At its end, where a container says why it stopped. */
export async function openPodLog(run: OpenRun, address: ObjectAddress): Promise<void> {
  const document = await vscode.workspace.openTextDocument(toUri({ run: run.path, address }));
  const end = new vscode.Position(document.lineCount - 1, 0);
  const selection = new vscode.Range(end, end);
  await vscode.window.showTextDocument(document, { viewColumn: columnForText(), selection });
}

export function registerObjectDocuments({ context, runs }: Services): void {
  const turns = new Map<string, LogPage['turns']>();
  async function provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const { run, address, revision, offset } = shownAt(uri)!;
    const engine = runs.get(run)?.engine;
    if (!engine) return `${run} is no longer open.`;
    if (revision) return revisionText(await engine.objectBody({ address, at: revision }));
    const { name, cluster, uid } = address;
    const pod = { name, cluster, uid, namespace: address.namespace ?? undefined };
    const { total } = await engine.podLog({ ...pod, offset: 0, limit: 0 });
    const from = offset ?? Math.max(0, total - LOG_PAGE);
    const page = logPageText(await engine.podLog({ ...pod, offset: from, limit: LOG_PAGE }), from);
    turns.set(uri.toString(), page.turns);
    return page.text;
  }
  function provideDocumentLinks(document: vscode.TextDocument): vscode.DocumentLink[] {
    return (turns.get(document.uri.toString()) ?? []).map(({ line, offset }) => ({
      range: document.lineAt(line).range,
      target: toUri({ ...shownAt(document.uri)!, offset }),
    }));
  }
  function closeOrphans(): void {
    const orphans = vscode.window.tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .filter(({ input }) => {
        const isDiff = input instanceof vscode.TabInputTextDiff;
        const uri = isDiff ? input.modified : input instanceof vscode.TabInputText && input.uri;
        const shown = uri && shownAt(uri);
        return shown && !runs.get(shown.run);
      });
    if (orphans.length > 0) void vscode.window.tabGroups.close(orphans);
  }
  context.subscriptions.push(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, { provideTextDocumentContent }),
    vscode.languages.registerDocumentLinkProvider({ scheme: SCHEME }, { provideDocumentLinks }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => turns.delete(uri.toString())),
    runs.onDidChange(closeOrphans),
  );
}
