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
  rows: ArrayLike<number>,
  makeSeekable: MakeSeekable,
): AsyncGenerator<TextWindow> {
  const storedText = segment.storedText(rows.length);
  const stored = new Map<number, Buffer>();
  const inFile: number[] = [];
  for (let index = 0; index < rows.length; index++) {
    const text = storedText(rows[index]!);
    if (text) stored.set(rows[index]!, text);
    else inFile.push(rows[index]!);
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
      const window = nextWindow(inFile, next, offsets, lengths);
      const { start, size } = window;
      next += window.rows.length;
      if (bytes.length < size) bytes = Buffer.allocUnsafe(2 * size);
      const filled = readFully(descriptor, bytes.subarray(0, size), artifact.start + start);
      yield { ...window, bytes: bytes.subarray(0, filled) };
    }
  } finally {
    closeSync(descriptor);
  }
}

function nextWindow(
  wanted: readonly number[],
  first: number,
  offsets: Float64Array,
  lengths: Uint32Array,
): Omit<TextWindow, 'bytes'> & { start: number; size: number } {
  const start = offsets[wanted[first]!]!;
  const [rows, starts, ends]: [number[], number[], number[]] = [[], [], []];
  let size = 0;
  for (let next = first; next < wanted.length && size <= WINDOW_BYTES; next++) {
    const row = wanted[next]!;
    const distance = offsets[row]! - start;
    if (distance < 0 || distance > size + GAP_BYTES) break;
    const end = (distance + lengths[row]!) | 0;
    rows.push(row);
    starts.push(distance | 0);
    ends.push(end);
    if (end > size) size = end;
  }
  return { rows, starts, ends, start, size };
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
