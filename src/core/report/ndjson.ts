import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { exportedRecord } from '../model/exported-record';
import type { RunRequests, Selection } from '../model/run';
import { guard } from '../model/secrets';

const PAGE_RECORDS = 5000;

/** Streams a selection page by page, and returns the number of records. Leaves `output` open. */
export async function writeNdjson(
  run: RunRequests,
  { offset = 0, limit = Infinity, ...selection }: Selection & { offset?: number; limit?: number },
  output: Writable,
  signal?: AbortSignal,
): Promise<number> {
  let written = 0;
  async function* records(): AsyncGenerator<object> {
    for (let full = true; full && written < limit;) {
      const size = Math.min(PAGE_RECORDS, limit - written);
      const page = await run.records(
        { ...selection, offset: offset + written, limit: size },
        signal,
      );
      yield* guard(page.records.map(exportedRecord));
      written += page.records.length;
      full = page.records.length === size;
    }
  }
  // Loaded only now, since every other command would pay for its start-up.
  const { default: ndjson } = await import('ndjson');
  await pipeline(records(), ndjson.stringify(), output, { end: false, signal });
  return written;
}
