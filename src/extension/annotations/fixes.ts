import * as vscode from 'vscode';
import { uniqueBy } from '../../core/model/collections';
import { plainText } from '../plain-text';
import { toDiagnostic } from './diagnostics';
import type { Placed } from './marked-file';
import type { Marks } from './marks';

export function fixProvider(marks: Marks): vscode.CodeActionProvider {
  return {
    provideCodeActions({ uri }, { start, end }) {
      const here = marks
        .in(uri)
        .filter(
          ({ location: { range } }) => range.start.line <= end.line && start.line <= range.end.line,
        );
      const actions = here.flatMap((placed) =>
        fixesFor(placed, marks.findRelatives(placed), marks.source),
      );
      return uniqueBy(actions, ({ title }) => title);
    },
  };
}

/** A timeout may be set elsewhere than it is used, and in more than one place. */
function fixesFor(placed: Placed, relatives: Placed[], source: string): vscode.CodeAction[] {
  const { mark, isIntact } = placed;
  if (!isIntact) return [];
  const twins = relatives.filter(
    (other) =>
      mark.kind === 'wait' && other.mark.kind === 'wait' && other.mark.message === mark.message,
  );
  const fixable = [placed, ...twins].filter((each) => each.isIntact && each.mark.fix);
  const [first] = fixable;
  const title = first?.mark.fix?.title;
  if (!first || !title) return [];

  const action = (label: string, targets: Placed[]): vscode.CodeAction => {
    const fix = new vscode.CodeAction(plainText(label), vscode.CodeActionKind.QuickFix);
    fix.diagnostics = [toDiagnostic(placed, source)];
    fix.edit = new vscode.WorkspaceEdit();
    for (const { location, mark } of targets) {
      if (mark.fix) fix.edit.replace(location.uri, location.range, mark.fix.newText);
    }
    return fix;
  };
  const where =
    first === placed
      ? ''
      : ` (${first.mark.file.split('/').at(-1)}, line ${first.location.range.start.line + 1})`;
  const one = action(title + where, [first]);
  if (fixable.length === 1) return [one];
  return [
    action(
      `${title} in ${fixable.length === 2 ? 'both' : `all ${fixable.length}`} places`,
      fixable,
    ),
    one,
  ];
}
