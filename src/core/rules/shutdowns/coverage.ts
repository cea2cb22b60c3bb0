import type { Instant, TimeRange } from '../../model/records';
import type { Filter, Store } from '../../store/store';

/** Even an idle server is heard from this often, when it renews its lease. */
export const QUIET_MS = 10_000;

/** Whether lines at `times` reach both ends of `span`. */
export function coversTimes(times: readonly Instant[], span: TimeRange): boolean {
  const near = (end: Instant): boolean => times.some((time) => Math.abs(time - end) <= QUIET_MS);
  return near(span.from) && near(span.to);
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
  if (
    coversTimes(
      rows.flatMap((row) => row.time ?? []),
      span,
    )
  )
    return true;
  const [after] = await store.select({ ...calls, from: span.to, limit: 1 });
  if (after === undefined) return false;
  const { file } = store.row(after);
  return (await store.select({ ...calls, file, to: span.from, limit: 1 })).length > 0;
}
