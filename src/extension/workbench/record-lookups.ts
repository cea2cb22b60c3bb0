import type { Position } from '../../core/model/records';
import type { RecordPage, RunRequests, Selection, Triage } from '../../core/model/run';
import type { TablePage } from './protocol';

const MESSAGE_LENGTH = 400;
const LATEST_TIME = 8.64e15;
const SCAN_PAGE = 250;
const SCAN_LIMIT = 10_000;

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
  const first = await engine.offsetAtTime(
    { ...selection, time: record.time ?? LATEST_TIME },
    signal,
  );
  // Many records can share a time: journals often give only the second.
  for (let offset = first; offset < first + SCAN_LIMIT; offset += SCAN_PAGE) {
    const { records } = await engine.records({ ...selection, offset, limit: SCAN_PAGE }, signal);
    const index = records.findIndex(({ id }) => id === record.id);
    if (index >= 0) return offset + index;
    if (records.at(-1)?.time !== record.time) break;
  }
  return first;
}

/** A view may open lines of the run's own files and nothing else. */
export function isLineOfRun(triage: Triage, { file, line }: Position): boolean {
  return Number.isInteger(line) && line >= 1 && triage.files.some(({ path }) => path === file);
}
