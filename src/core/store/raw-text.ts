import { closeSync } from 'node:fs';
import { openToRead, readFully } from '../artifacts';
import type { Artifact } from '../artifacts/artifact';
import type { StoredSegment } from './segment';

/** Gives an artifact's bytes in a form that can be read at any offset: one with no codec. */
export type MakeSeekable = (artifact: Artifact) => Promise<Artifact>;

/** Records that lie close together, read at once. `bytes` is valid until the next window. */
export interface TextWindow {
  rows: number[];
  bytes: Buffer;
  starts: number[];
  ends: number[];
}

/** Small enough to stay in the processor's cache between reading and searching. */
const WINDOW_BYTES = 256 << 10;
/** Reading through a gap this small is cheaper than another system call. */
const GAP_BYTES = 16 << 10;

/** Yields the text of `rows`, which are in rising order, in windows that are in no order. */
export async function* readText(
  segment: StoredSegment,
  rows: Iterable<number>,
  makeSeekable: MakeSeekable,
): AsyncGenerator<TextWindow> {
  const storedText = segment.storedText();
  const stored = new Map<number, Buffer>();
  const inFile: number[] = [];
  for (const row of rows) {
    const text = storedText(row);
    if (text) stored.set(row, text);
    else inFile.push(row);
  }
  if (stored.size > 0) yield joinTexts(stored);
  if (inFile.length === 0) return;

  const artifact = await makeSeekable(segment.home.layout.artifact);
  const [offsets, lengths] = [segment.offsets(), segment.lengths()];
  if (segment.layout.reversed) inFile.sort((a, b) => offsets[a]! - offsets[b]!);
  const descriptor = openToRead(artifact.diskPath);
  let bytes = Buffer.alloc(0);
  try {
    for (let next = 0; next < inFile.length;) {
      const first = next;
      const start = offsets[inFile[next]!]!;
      let end = start;
      for (; next < inFile.length; next++) {
        const offset = offsets[inFile[next]!]!;
        if (offset < start || offset > end + GAP_BYTES || end > start + WINDOW_BYTES) break;
        end = Math.max(end, offset + lengths[inFile[next]!]!);
      }
      if (bytes.length < end - start) bytes = Buffer.allocUnsafe(2 * (end - start));
      const size = readFully(descriptor, bytes.subarray(0, end - start), artifact.start + start);
      const windowRows = inFile.slice(first, next);
      yield {
        rows: windowRows,
        bytes: bytes.subarray(0, size),
        starts: windowRows.map((row) => offsets[row]! - start),
        ends: windowRows.map((row) => offsets[row]! - start + lengths[row]!),
      };
    }
  } finally {
    closeSync(descriptor);
  }
}

export function readStretch(artifact: Artifact, offset: number, length: number): Buffer {
  const start = artifact.start + offset;
  const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(length, artifact.end - start)));
  const descriptor = openToRead(artifact.diskPath);
  try {
    return bytes.subarray(0, readFully(descriptor, bytes, start));
  } finally {
    closeSync(descriptor);
  }
}

export function textAt({ bytes, starts, ends }: TextWindow, index: number): string {
  return bytes.toString('utf8', starts[index], ends[index]);
}

function joinTexts(texts: Map<number, Buffer>): TextWindow {
  const pieces = [...texts.values()];
  let size = 0;
  const ends = pieces.map((piece) => (size += piece.length));
  const starts = [0, ...ends.slice(0, -1)];
  return { rows: [...texts.keys()], bytes: Buffer.concat(pieces), starts, ends };
}
