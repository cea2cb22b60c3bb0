import { open } from 'node:fs/promises';
import { onDisk } from '../artifacts';
import type { Artifact } from '../artifacts/artifact';
import { identify, type Task } from './index-part';

/** Fixed, so that the index is the same whatever the number of threads. */
export const RANGE_BYTES = 48 << 20;
const SEARCH_BYTES = 256 << 10;

/** Cuts a large plain file into ranges that each begin with a record. */
export async function splitIntoTasks(artifact: Artifact, rangeBytes: number): Promise<Task[]> {
  const size = artifact.end - artifact.start;
  const count = Math.round(size / rangeBytes);
  if (artifact.codecs.length > 0 || count < 2) return [{ artifact }];
  const starts = await findStarts(artifact, count).catch(() => [0]);
  if (starts.length === 1) return [{ artifact }];
  return starts.map((start, i) => ({ artifact, range: { start, end: starts[i + 1] ?? size } }));
}

async function findStarts(artifact: Artifact, count: number): Promise<number[]> {
  const { format } = await identify(artifact);
  const starts = [0];
  if (!format?.startsRecord) return starts;
  const size = artifact.end - artifact.start;
  const file = await open(onDisk(artifact.diskPath));
  try {
    const buffer = Buffer.allocUnsafe(Math.min(SEARCH_BYTES, Math.floor(size / count)));
    for (let index = 1; index < count; index++) {
      const near = Math.floor((size * index) / count);
      const { bytesRead } = await file.read(buffer, 0, buffer.length, artifact.start + near);
      const bytes = buffer.subarray(0, bytesRead);
      for (
        let at = bytes.indexOf('\n') + 1, end;
        (end = bytes.indexOf('\n', at)) >= 0;
        at = end + 1
      ) {
        if (!format.startsRecord(bytes.toString('utf8', at, end))) continue;
        starts.push(near + at);
        break;
      }
    }
  } finally {
    await file.close();
  }
  return starts;
}
