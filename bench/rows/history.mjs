import path from 'node:path';
import { writeAuditWithBodies } from '../cluster-inputs.mjs';
import { GB } from '../inputs/index.mjs';
import { inTempDir, runProbe } from '../measure.mjs';
import { size } from '../results.mjs';

export function measure({ scale }) {
  return inTempDir((dir) => {
    const [run, cacheDir] = ['run', 'cache'].map((name) => path.join(dir, name));
    const names = writeAuditWithBodies(run, GB * scale).slice(0, 20);
    const times = runProbe('history.ts', [run, cacheDir, ...names]);
    return [
      {
        work: `One pod's history from a ${size(GB * scale)} audit log with bodies, slowest`,
        measured: `${times.length} pods; the first took ${Math.round(times[0])} ms`,
        ...{ value: Math.max(...times), limit: 300, unit: ' ms' },
      },
    ];
  });
}
