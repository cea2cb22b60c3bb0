import { findVsCode } from '../../scripts/vscode/find.mjs';
import { p95 } from '../results.mjs';
import { inNewWindow } from '../window.mjs';

export async function measure({ inputs }) {
  const vscode = await findVsCode();
  const { records, fieldMs, textMs } = await inNewWindow(vscode, 'paint', await inputs.audit());
  const toPaint = `to paint over ${records.toLocaleString('en')} records`;
  const queries = { of: 'queries', detail: vscode.name };
  return [
    p95(`Field query ${toPaint}`, fieldMs, { ...queries, limit: 200 }),
    p95(`Text search ${toPaint}`, textMs, queries),
  ];
}
