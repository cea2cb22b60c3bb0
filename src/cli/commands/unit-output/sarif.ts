import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { sarifLog } from '../../../core';
import { UNIT_CHECKS, type Analysis } from '../../../core/systemd';

export function unitSarif({ diagnostics }: Analysis): object {
  return sarifLog(
    UNIT_CHECKS.map(({ code, summary }) => ({ id: code, summary })),
    diagnostics.map(({ code, severity, message, file, range, related, fixes }) => ({
      rule: code,
      severity,
      message,
      locations: [{ file: locate(file), ...range }],
      related: related.map((each) => ({
        file: locate(each.file),
        ...each.range,
        message: each.message,
      })),
      // SARIF can replace text, but not rename or create a file.
      fixes: fixes.flatMap(({ title, edits }) => {
        const replacements = edits.flatMap((edit) =>
          edit.kind === 'replace'
            ? [{ file: locate(edit.file), ...edit.range, newText: edit.newText }]
            : [],
        );
        return replacements.length === edits.length ? [{ title, replacements }] : [];
      }),
    })),
  );
}

/** Code scanning wants paths relative to the checkout, which is where the command is run. */
function locate(file: string): string {
  const segments = path.relative('.', file).split(path.sep);
  return segments[0] === '..' ? pathToFileURL(file).href : segments.join('/');
}
