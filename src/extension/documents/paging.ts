import * as vscode from 'vscode';
import { formatCount } from '../../core/model/text';
import type { OpenRun } from '../api';
import { inform } from '../notify';
import { registerCommands, type Shell } from '../shell';
import { parseAddress, fileLine, SCHEME, type Address } from './address';
import type { Page } from './pages';

interface OpenPage {
  run: OpenRun;
  address: Address;
  page: Page;
  totalLines: number;
}

/** Moves through a file that is too large to open whole. */
export function registerPaging(shell: Shell): void {
  const { context, runs } = shell;
  const withPage = (act: (open: OpenPage) => unknown) => async (uri?: vscode.Uri) => {
    const open = await pageAt(shell, uri ?? vscode.window.activeTextEditor?.document.uri);
    return open ? act(open) : inform('The active editor is not a page of a large file.');
  };
  registerCommands(shell, {
    nextPage: withPage(({ address, page, totalLines }) => {
      const from = page.from + page.count;
      if (from > totalLines) return inform('This is the last page.');
      return runs.documents.show({ ...address, page: { ...page, from } }, from);
    }),
    previousPage: withPage(({ address, page }) => {
      if (page.from === 1) return inform('This is the first page.');
      const from = Math.max(1, page.from - page.count);
      return runs.documents.show({ ...address, page: { ...page, from } }, page.from - 1);
    }),
    goToLine: withPage(async ({ run, address, totalLines }) => {
      const parse = (text: string): number => Number(text.replaceAll(',', ''));
      const hint = `Type a line number from 1 to ${formatCount(totalLines)}.`;
      const answer = await vscode.window.showInputBox({
        prompt: hint,
        validateInput: (text) => {
          const line = parse(text);
          return Number.isInteger(line) && line >= 1 && line <= totalLines ? undefined : hint;
        },
      });
      if (answer) await runs.reveal(run, { file: address.file, line: parse(answer) });
    }),
  });
  context.subscriptions.push(
    vscode.languages.registerCodeLensProvider(
      { scheme: SCHEME, language: 'inquest-page' },
      { provideCodeLenses: (document) => pageLenses(shell, document) },
    ),
  );
}

async function pageAt({ runs }: Shell, uri?: vscode.Uri): Promise<OpenPage | undefined> {
  const address = uri && parseAddress(uri);
  const run = address && runs.get(address.run);
  if (!run || !address.page) return undefined;
  const { totalLines } = await run.engine.lines({ file: address.file, from: 1, count: 1 });
  return { run, address, page: address.page, totalLines };
}

async function pageLenses(shell: Shell, document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
  const open = await pageAt(shell, document.uri);
  if (!open) return [];
  const { address, page, totalLines } = open;
  const last = fileLine(address, document.lineCount - 1);
  const extent = `${formatCount(page.from)}–${formatCount(last)} of ${formatCount(totalLines)}`;
  const actions = [
    { title: `Lines ${extent}`, command: 'inquest.goToLine', tooltip: 'Go to a line' },
    ...(page.from > 1 ? [{ title: 'Previous page', command: 'inquest.previousPage' }] : []),
    ...(last < totalLines ? [{ title: 'Next page', command: 'inquest.nextPage' }] : []),
  ];
  return [...new Set([0, document.lineCount - 1])].flatMap((line) =>
    actions.map(
      (action) =>
        new vscode.CodeLens(new vscode.Range(line, 0, line, 0), {
          ...action,
          arguments: [document.uri],
        }),
    ),
  );
}
