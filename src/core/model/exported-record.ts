import type { Json } from './findings';
import { TEXT_FIELDS, type FullRecord } from './records';
import { toIso } from './time';

/** A record for JSON output. Every one has the same flat keys, so a warehouse loads it as it is. */
export function exportedRecord(record: FullRecord): Record<string, Json> {
  const exported: Record<string, Json> = {
    time: toIso(record.time),
    source: record.source,
    file: record.file,
    line: record.line,
  };
  for (const field of TEXT_FIELDS) exported[field] = record[field] ?? null;
  exported.code = record.code ?? null;
  exported.duration = record.duration === undefined ? null : Number(record.duration.toFixed(6));
  exported.message = record.message;
  exported.text = record.text;
  return exported;
}
