import { findVsCode } from '../../scripts/vscode/find.mjs';
import { percentile } from '../measure.mjs';
import { inNewWindow } from '../window.mjs';

export async function measure({ inputs }) {
  const vscode = await findVsCode();
  const { records, fieldMs, textMs } = await inNewWindow(vscode, 'paint', await inputs.audit());
  const row = (kind, times, limit) => ({
    work: `${kind} to paint over ${records.toLocaleString('en')} records, p95`,
    measured: `${times.length} queries, median ${percentile(times, 0.5).toFixed(0)} ms, ${vscode.name}`,
    value: percentile(times, 0.95),
    limit,
    unit: ' ms',
  });
  return [row('Field query', fieldMs, 200), row('Text search', textMs)];
}
