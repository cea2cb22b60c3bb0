import { inTempDir, percentile, runProbe } from '../measure.mjs';

export async function measure({ inputs }) {
  const { dir, records } = await inputs.tenfoldAudit();
  const timings = inTempDir((cacheDir) => runProbe('queries.ts', [dir, cacheDir]));
  return Object.entries(timings).map(([kind, times]) => ({
    work: `${kind} over ${records.toLocaleString('en')} records, p95`,
    measured: `${times.length} queries, median ${percentile(times, 0.5).toFixed(1)} ms, slowest ${Math.max(...times).toFixed(1)} ms`,
    value: percentile(times, 0.95),
    limit: 100,
    unit: ' ms',
  }));
}
