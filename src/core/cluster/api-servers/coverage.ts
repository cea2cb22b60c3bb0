import type { Instant, TimeRange } from '../../model/records';
import type { Filter, Store } from '../../store/store';

/** Even an idle server is heard from this often, when it renews its lease. */
export const QUIET_MS = 10_000;

/** A log with this many lines has shown how long its silences are. */
const BUSY_LINES = 30;
const SHORTEST_SILENCE_MS = 2000;

/** Whether lines at `times` reach both ends of `span`. A busy log that falls silent was cut. */
export function coversTimes(times: readonly Instant[], span: TimeRange): boolean {
  const sorted = Float64Array.from(times).sort();
  const longestGap = sorted.reduce(
    (most, time, at) => Math.max(most, time - (sorted[at - 1] ?? time)),
    0,
  );
  const usual = Math.max(SHORTEST_SILENCE_MS, 3 * longestGap);
  const silence = times.length < BUSY_LINES ? QUIET_MS : Math.min(QUIET_MS, usual);
  const within = (from: Instant, to: Instant): boolean =>
    times.some((time) => time >= from && time <= to);
  return (
    within(span.from - QUIET_MS, span.from + silence) &&
    within(span.to - silence, span.to + QUIET_MS)
  );
}

/** Whether a request in `span` would have left a line in the audit logs that the run holds. */
export async function coversAudit(store: Store, audit: Filter, span: TimeRange): Promise<boolean> {
  // A watch's last line bears the time of its start, in a file that may begin much later.
  const calls = { ...audit, verb: (verb: string) => verb !== 'watch' };
  const ids = await store.select({ ...calls, from: span.from - QUIET_MS, to: span.to + QUIET_MS });
  const rows = ids.map((id) => store.row(id));
  const files = new Set(rows.map((row) => row.file));
  const cutShort = store.files.some(
    ({ path, range, problems }) =>
      files.has(path) && problems.length > 0 && range !== null && range.to < span.to,
  );
  if (cutShort) return false;
  const times = rows.flatMap((row) => row.time ?? []);
  if (coversTimes(times, span)) return true;
  const [after] = await store.select({ ...calls, from: span.to, limit: 1 });
  if (after === undefined) return false;
  const { file } = store.row(after);
  return (await store.select({ ...calls, file, to: span.from, limit: 1 })).length > 0;
}
