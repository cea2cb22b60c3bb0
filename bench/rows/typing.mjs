import { findVsCode } from '../../scripts/vscode/find.mjs';
import { percentile } from '../measure.mjs';
import { inNewWindow } from '../window.mjs';

export async function measure() {
  const vscode = await findVsCode();
  const { sinceHeardMs, sinceAskedMs } = await inNewWindow(vscode, 'typing');
  const row = (work, times, limit) => ({
    work: `${work}, p95`,
    measured: `${times.length} edits, median ${percentile(times, 0.5).toFixed(0)} ms, ${vscode.name}`,
    value: percentile(times, 0.95),
    limit,
    unit: ' ms',
  });
  return [
    row('A unit file edit reaching the extension, to its new marks', sinceHeardMs, 50),
    row('The same, with VS Code applying the edit', sinceAskedMs),
  ];
}
