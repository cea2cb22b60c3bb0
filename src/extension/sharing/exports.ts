import { createWriteStream } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { finished } from 'node:stream/promises';
import * as vscode from 'vscode';
import { InputError, messageOf } from '../../core/model/errors';
import type { Triage } from '../../core/model/run';
import { plural } from '../../core/model/text';
import { AS_IT_IS, type Anonymize } from '../../core/report/anonymize';
import { triageMarkdown } from '../../core/report/markdown';
import { writeNdjson } from '../../core/report/ndjson';
import { triageSarif } from '../../core/report/sarif';
import { anonymizerFor } from '../../core/report/share';
import type { OpenRun, Services } from '../api';
import { inform } from '../notify';
import { plainText } from '../plain-text';
import { cancellably, pathOf, selectionOf } from './asking';

export async function copyTriageSummary({ runs }: Services): Promise<void> {
  const run = await runs.pick();
  if (!run?.triage) return;
  const { triage } = run;
  const { anonymize, note } = await privacyOf(run, triage);
  const content = triageMarkdown(triage, anonymize);
  await vscode.env.clipboard.writeText(content);
  void vscode.window
    .showInformationMessage(`Copied the summary as Markdown. ${note}`, 'Show')
    .then(async (answer) => {
      if (!answer) return;
      const document = await vscode.workspace.openTextDocument({ language: 'markdown', content });
      await vscode.window.showTextDocument(document);
    });
}

export async function exportFindings({ runs }: Services, target: unknown): Promise<void> {
  const run = await runs.pick();
  if (!run?.triage) return;
  const { triage } = run;
  const file = pathOf(target) ?? (await askWhere(run, 'SARIF', 'sarif'));
  if (file === undefined) return;
  const { anonymize, note } = await privacyOf(run, triage);
  const sarif = `${JSON.stringify(triageSarif(triage, anonymize), null, 2)}\n`;
  await replaceFile(file, (draft) => writeFile(draft, sarif));
  announce(`${plural(triage.findings.length, 'finding')}`, file, note);
}

export async function exportRecords(services: Services, target: unknown): Promise<void> {
  const run = await services.runs.pick();
  const selection =
    run && (await selectionOf(services, run, { title: 'Export Records', allowAll: true }));
  if (!run || !selection) return;
  const { total } = await run.engine.records({ ...selection, offset: 0, limit: 0 });
  if (total === 0) return inform('No record matches the query, so there is nothing to export.');
  const file = pathOf(target) ?? (await askWhere(run, 'NDJSON', 'ndjson'));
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

async function privacyOf(
  run: OpenRun,
  triage: Triage,
): Promise<{ anonymize: Anonymize; note: string }> {
  if (vscode.workspace.getConfiguration('inquest').get('share.anonymize') === false) {
    return { anonymize: AS_IT_IS, note: 'It holds real addresses, hosts and user names.' };
  }
  const anonymize = await anonymizerFor(run.engine, triage);
  return { anonymize, note: 'Addresses, hosts and user names are replaced.' };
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
    throw new InputError(`Could not write ${file}: ${messageOf(error).split(',')[0]}`);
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
