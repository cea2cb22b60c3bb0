import * as vscode from 'vscode';
import { silencingComment, type Edit, type Fix, type UnitDiagnostic } from '../../core/systemd';
import type { Analyses, DocumentAnalysis } from './analyses';
import { toRange } from './range';
import { toDiagnostic } from './diagnostics';

export function quickFixProvider(analyses: Analyses): vscode.CodeActionProvider {
  return {
    provideCodeActions(document, selection) {
      const analysis = analyses.of(document);
      const isPossible = ({ edits }: Fix): boolean =>
        document.uri.scheme === 'file' || edits.every(({ kind }) => kind === 'replace');
      return analysis.diagnostics
        .filter(
          ({ code, file, range }) =>
            code !== 'unknown-profile' &&
            file === analysis.file &&
            range.line - 1 <= selection.end.line &&
            range.endLine - 1 >= selection.start.line,
        )
        .flatMap((found) =>
          [...found.fixes.filter(isPossible), silence(found, analysis)].map((fix) => {
            const action = new vscode.CodeAction(fix.title, vscode.CodeActionKind.QuickFix);
            action.diagnostics = [toDiagnostic(found, analysis)];
            action.isPreferred = fix === found.fixes[0];
            action.edit = toWorkspaceEdit(fix.edits, analysis);
            return action;
          }),
        );
    },
  };
}

function silence({ code, file, range: { line } }: UnitDiagnostic, { own }: DocumentAnalysis): Fix {
  // Inside a continued line, a comment is still a comment.
  const range = { line, column: 1, endLine: line, endColumn: 1 };
  const indent = /^\s*/.exec(own?.lines[line - 1] ?? '')?.[0];
  const newText = `${indent}${silencingComment(code)}\n`;
  return { title: `Silence ${code} here`, edits: [{ kind: 'replace', file, range, newText }] };
}

function toWorkspaceEdit(edits: Edit[], analysis: DocumentAnalysis): vscode.WorkspaceEdit {
  const result = new vscode.WorkspaceEdit();
  for (const edit of edits) {
    const uri = analysis.toUri(edit.file);
    if (edit.kind === 'replace') result.replace(uri, toRange(edit.range), edit.newText);
    else if (edit.kind === 'rename') result.renameFile(uri, vscode.Uri.file(edit.newFile));
    else result.createFile(uri, { contents: Buffer.from(edit.text) });
  }
  return result;
}
