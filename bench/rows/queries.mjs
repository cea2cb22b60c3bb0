import { inTempDir, runProbe } from '../measure.mjs';
import { p95 } from '../results.mjs';

export async function measure({ inputs }) {
  const { dir, records } = await inputs.tenfoldAudit();
  const timings = inTempDir((cacheDir) => runProbe('queries.ts', [dir, cacheDir]));
  return Object.entries(timings).map(([kind, times]) =>
    p95(`${kind} over ${records.toLocaleString('en')} records`, times, {
      of: 'queries',
      detail: `slowest ${Math.max(...times).toFixed(1)} ms`,
      limit: 100,
    }),
  );
}
