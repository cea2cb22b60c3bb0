import * as vscode from 'vscode';
import { groupBy, uniqueBy } from '../../core/model/collections';
import { shorten } from '../../core/model/text';
import type { Runs } from '../api';
import { plainText } from '../plain-text';
import type { Marks } from './marks';
import { openCommand } from './open';

const TITLE_LIMIT = 150;
/** A row of lenses does not wrap. The rest are in the hover and in Problems. */
const PER_LINE = 2;

export function lensProvider(marks: Marks, runs: Runs): vscode.CodeLensProvider {
  return {
    onDidChangeCodeLenses: marks.onDidChange,
    provideCodeLenses({ uri }) {
      const lines = groupBy(marks.in(uri), ({ location }) => location.range.start.line);
      return [...lines.values()].flatMap((onLine) =>
        uniqueBy(onLine, ({ run, mark }) => `${run.path} ${mark.message}`)
          .slice(0, PER_LINE)
          .map((placed) => {
            const { run, mark, severity, location } = placed;
            const origin = runs.all.length > 1 ? `${shorten(run.name, 30)}: ` : '';
            const text = plainText(origin + shorten(mark.message, TITLE_LIMIT));
            const command = openCommand(placed);
            const title = `$(${severity})\u00a0${text}`;
            return new vscode.CodeLens(location.range, {
              ...command,
              title,
              tooltip: command.title,
            });
          }),
      );
    },
  };
}
