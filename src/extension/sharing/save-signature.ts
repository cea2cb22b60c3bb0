import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { InputError } from '../../core/model/errors';
import { plural } from '../../core/model/text';
import { signatureEditing, SIGNATURES_PATH } from '../../core';
import type { Services } from '../api';
import { inform } from '../notify';
import { askForSelection } from './asking';

const TITLE = 'Save Query as Signature';

/** What was typed and is not saved yet. The next try starts from it. */
let draft: { query?: string; name?: string; advice?: string } = {};

export async function saveQueryAsSignature(services: Services): Promise<void> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0)
    return inform(`Open your repository first: signatures are kept in its ${SIGNATURES_PATH}.`);
  const run = await services.runs.pick();
  const selection =
    run &&
    (await askForSelection(services, run, { title: TITLE, allowAll: false, typed: draft.query }));
  if (!run || !selection) return;
  draft.query = selection.query;
  const folder = folders.length === 1 ? folders[0] : await vscode.window.showWorkspaceFolderPick();
  if (!folder) return;

  const { appendSignature, parseSignatures } = await signatureEditing();
  const uri = vscode.Uri.joinPath(folder.uri, SIGNATURES_PATH);
  const query = selection.query.trim();
  // A file that cannot take a signature is refused before anything more is typed.
  appendSignature(await readText(uri), { name: TITLE, query });
  const { total } = await run.engine.records({ query, offset: 0, limit: 0 });
  const taken = parseSignatures(await readText(uri)).signatures.map(({ name }) => name);
  const dated = /\b(?:after|before):/.test(query)
    ? ' It names a time, so no other run will match.'
    : '';
  const name = await vscode.window.showInputBox({
    title: TITLE,
    value: draft.name,
    prompt: `Name the failure. The query matches ${plural(total, 'record')} in this run.${dated}`,
    ignoreFocusOut: true,
    validateInput: (text) => {
      draft.name = text;
      if (text.trim() === '') return 'Type a name.';
      return taken.includes(text.trim()) ? 'A signature has this name already.' : undefined;
    },
  });
  if (name === undefined) return;
  const advice = await vscode.window.showInputBox({
    title: TITLE,
    value: draft.advice,
    validateInput: (text) => void (draft.advice = text),
    prompt: 'What should the next person who meets it do? You may leave this empty.',
    ignoreFocusOut: true,
  });
  if (advice === undefined) return;

  const signature = { name: name.trim(), query, ...(advice.trim() && { advice: advice.trim() }) };
  const text = appendSignature(await readText(uri), signature);
  const document = await write(uri, text);
  draft = {};
  const line = (parseSignatures(text).signatures.at(-1)?.line ?? 1) - 1;
  await vscode.window.showTextDocument(document, { selection: new vscode.Range(line, 0, line, 0) });
}

/** With the edits that are not saved yet. */
async function readText(uri: vscode.Uri): Promise<string> {
  return existsSync(uri.fsPath) ? (await vscode.workspace.openTextDocument(uri)).getText() : '';
}

/** An existing file is changed through the editor, so that Undo takes it back. */
async function write(uri: vscode.Uri, text: string): Promise<vscode.TextDocument> {
  if (!existsSync(uri.fsPath)) {
    // VS Code may still hold the document of a deleted file, and would refuse to save over a new one.
    await vscode.workspace.fs.writeFile(uri, Buffer.from(text));
    return vscode.workspace.openTextDocument(uri);
  }
  const document = await vscode.workspace.openTextDocument(uri);
  const edit = new vscode.WorkspaceEdit();
  edit.replace(uri, new vscode.Range(0, 0, document.lineCount, 0), text);
  if ((await vscode.workspace.applyEdit(edit)) && (await document.save())) return document;
  throw new InputError(`Could not save ${uri.fsPath}.`);
}
