import { term } from '../../core/model/query-text';
import type { Position } from '../../core/model/records';
import type { Groups, RecordPage, RunRequests, Selection, Triage } from '../../core/model/run';
import type { TablePage } from './protocol';

const MESSAGE_LENGTH = 400;
const LATEST_TIME = 8.64e15;
const SCAN_PAGE = 250;
const SCAN_LIMIT = 10_000;
const VALUES_SEARCHED = 2000;
const VALUES_OFFERED = 50;

/** Leaves out what only the detail pane shows, which can be megabytes for one audit record. */
export function toTablePage({ total, records }: RecordPage): TablePage {
  const rows = records.map(({ text, fields, message, ...row }) => ({
    ...row,
    message: (message || text).slice(0, MESSAGE_LENGTH),
  }));
  return { total, rows };
}

/** The offset of the record at a line or, if the selection lacks it, of the next one in time. */
export async function locate(
  engine: RunRequests,
  { position, ...selection }: Selection & { position: Position },
  signal?: AbortSignal,
): Promise<number | null> {
  const record = await engine.record(position, signal);
  if (!record) return null;
  const first = await engine.offsetOf({ ...selection, time: record.time ?? LATEST_TIME }, signal);
  // Many records can share a time: journals often give only the second.
  for (let offset = first; offset < first + SCAN_LIMIT; offset += SCAN_PAGE) {
    const { records } = await engine.records({ ...selection, offset, limit: SCAN_PAGE }, signal);
    const index = records.findIndex(({ id }) => id === record.id);
    if (index >= 0) return offset + index;
    if (records.at(-1)?.time !== record.time) break;
  }
  return first;
}

export async function valuesOf(
  engine: RunRequests,
  { field, part }: { field: string; part: string },
  signal?: AbortSignal,
): Promise<{ value: string; count: number }[]> {
  const count = (query: string): Promise<Groups> =>
    engine.countBy({ query, field, limit: VALUES_SEARCHED }, signal);
  let { groups } = await count('');
  // A rare value of a field with very many is found only by how it starts.
  if (groups.length >= VALUES_SEARCHED && part && term(field, part) === `${field}:${part}`) {
    ({ groups } = await count(`${field}:${part}*`));
  }
  const wanted = part.toLowerCase();
  return groups
    .flatMap(({ value, count }) => (value?.toLowerCase().includes(wanted) ? { value, count } : []))
    .slice(0, VALUES_OFFERED);
}

/** A view may open lines of the run's own files and nothing else. */
export function isLineOfRun(triage: Triage, { file, line }: Position): boolean {
  return Number.isInteger(line) && line >= 1 && triage.files.some(({ path }) => path === file);
}
