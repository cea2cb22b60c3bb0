import { findVsCode } from '../../scripts/vscode/find.mjs';
import { p95 } from '../results.mjs';
import { inNewWindow } from '../window.mjs';

export async function measure() {
  const vscode = await findVsCode();
  const { sinceHeardMs, sinceAskedMs } = await inNewWindow(vscode, 'typing');
  const edits = { of: 'edits', detail: vscode.name };
  return [
    p95('A unit file edit reaching the extension, to its new marks', sinceHeardMs, {
      ...edits,
      limit: 50,
    }),
    p95('The same, with VS Code applying the edit', sinceAskedMs, edits),
  ];
}
