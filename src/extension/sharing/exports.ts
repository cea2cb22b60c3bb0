import { createWriteStream } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { finished } from 'node:stream/promises';
import * as vscode from 'vscode';
import { writeNdjson } from '../../core';
import { stringAt } from '../../core/model/collections';
import { InputError, errorMessage } from '../../core/model/errors';
import { plural } from '../../core/model/text';
import type { OpenRun, Services } from '../api';
import { inform } from '../notify';
import { plainText } from '../plain-text';
import { cancellably, givenPath, askForSelection } from './asking';

/** `target` may name one finding, as `{ findingId }`. */
export async function copyTriageSummary({ runs }: Services, target: unknown): Promise<void> {
  const run = await runs.pick();
  if (!run) return;
  const findingId = stringAt(target, 'findingId');
  const { anonymize, note } = privacy();
  const { text: content } = await run.engine.markdown({ ...run.request, anonymize, findingId });
  await vscode.env.clipboard.writeText(content);
  void vscode.window
    .showInformationMessage(
      `Copied ${findingId ? 'this finding' : 'the summary'} as Markdown. ${note}`,
      'Show',
    )
    .then(async (answer) => {
      if (!answer) return;
      const document = await vscode.workspace.openTextDocument({ language: 'markdown', content });
      await vscode.window.showTextDocument(document);
    });
}

export async function exportFindings({ runs }: Services, target: unknown): Promise<void> {
  const run = await runs.pick();
  if (!run) return;
  const file = givenPath(target) ?? (await askWhere(run, 'SARIF', 'sarif'));
  if (file === undefined) return;
  const { anonymize, note } = privacy();
  const { triage, log } = await run.engine.sarif({ ...run.request, anonymize });
  const sarif = `${JSON.stringify(log, null, 2)}\n`;
  await replaceFile(file, (draft) => writeFile(draft, sarif));
  announce(`${plural(triage.findings.length, 'finding')}`, file, note);
}

export async function exportRecords(services: Services, target: unknown): Promise<void> {
  const run = await services.runs.pick();
  const selection =
    run && (await askForSelection(services, run, { title: 'Export Records', allowAll: true }));
  if (!run || !selection) return;
  const { total } = await run.engine.records({ ...selection, offset: 0, limit: 0 });
  if (total === 0) return inform('No record matches the query, so there is nothing to export.');
  const file = givenPath(target) ?? (await askWhere(run, 'NDJSON', 'ndjson'));
  if (file === undefined) return;
  await cancellably(`Exporting ${plural(total, 'record')}`, (signal) =>
    replaceFile(file, async (draft) => {
      const output = createWriteStream(draft);
      const writing = writeNdjson(run.engine, selection, output, signal).finally(() =>
        output.end(),
      );
      await Promise.all([finished(output), writing]);
    }),
  );
  announce(plural(total, 'record'), file, 'Credentials are masked; addresses and names are not.');
}

function privacy(): { anonymize: boolean; note: string } {
  return vscode.workspace.getConfiguration('inquest').get('share.anonymize') === false
    ? { anonymize: false, note: 'It holds real addresses, hosts and user names.' }
    : { anonymize: true, note: 'Addresses, hosts and user names are replaced.' };
}

async function askWhere(
  run: OpenRun,
  kind: string,
  extension: string,
): Promise<string | undefined> {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  const name = `${run.name.replace(/[^\w.-]+/g, '-')}.${extension}`;
  const uri = await vscode.window.showSaveDialog({
    title: `Export as ${kind}`,
    defaultUri: vscode.Uri.file(path.join(folder, name)),
    filters: { [kind]: [extension] },
  });
  return uri?.fsPath;
}

/** An export that fails or is cancelled leaves what was there before. */
async function replaceFile(file: string, write: (draft: string) => Promise<void>): Promise<void> {
  const draft = `${file}.${process.pid}.part`;
  try {
    await write(draft);
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true });
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new InputError(`Could not write ${file}: ${errorMessage(error).split(',')[0]}`);
  }
}

function announce(what: string, file: string, note: string): void {
  void vscode.window
    .showInformationMessage(
      plainText(`Exported ${what} to ${path.basename(file)}. ${note}`),
      'Open',
    )
    .then(
      (answer) => answer && vscode.commands.executeCommand('vscode.open', vscode.Uri.file(file)),
    );
}
