import { findVsCode } from '../../scripts/vscode/find.mjs';
import { percentile } from '../measure.mjs';
import { size } from '../results.mjs';
import { inNewWindow } from '../window.mjs';

export async function measure({ inputs, runs }) {
  const input = await inputs.audit();
  const vscode = await findVsCode();
  const results = [];
  for (let run = 0; run < runs; run++) results.push(await inNewWindow(vscode, 'editor', input));
  const row = (work, key, limit) => {
    const values = results.map((result) => result[key]);
    return { work, measured: vscode.name, value: percentile(values, 0.5), limit, unit: ' ms' };
  };
  return [
    row('Loading and activating the extension', 'activationMs', 100),
    row('CPU time of that', 'activationCpuMs'),
    row(`Longest stall of the extension host, indexing ${size(input.bytes)}`, 'stallMs', 50),
  ];
}
