// Turns one audit log into column values with the reader named, and prints the CPU time it took.
import { createReadStream, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import ndjson from 'ndjson';
import { readLineBlocks } from '../../src/core/artifacts';
import { eventColumns, isEvent } from '../../src/core/formats/audit/event';
import { LineParser } from '../../src/core/formats/audit/line-parser';
import { readEvents } from '../../src/core/formats/audit/read-events';
import type { FormatInput, Sink } from '../../src/core/formats/format';

async function withScanner(path: string): Promise<number> {
  let records = 0;
  const end = statSync(path).size;
  const artifact = { path, diskPath: path, start: 0, end, codecs: [], modified: null };
  const lines: FormatInput['lines'] = () => readLineBlocks(artifact, { onProblem: console.error });
  const sink: Partial<Sink> = { batch: ({ count }) => (records += count), countLines() {} };
  await readEvents(LineParser, { head: { path }, lines } as FormatInput, sink as Sink);
  return records;
}

async function withNdjson(path: string): Promise<number> {
  let records = 0;
  const parser = ndjson.parse().on('data', (data: unknown) => {
    if (isEvent(data) && eventColumns(data).time > 0) records++;
  });
  await pipeline(createReadStream(path, { highWaterMark: 1 << 20 }), parser);
  return records;
}

const before = process.cpuUsage();
void (process.argv[2] === 'scanner' ? withScanner : withNdjson)(process.argv[3]!).then(
  (records) => {
    const { user, system } = process.cpuUsage(before);
    console.log(JSON.stringify({ records, seconds: (user + system) / 1e6 }));
  },
);
