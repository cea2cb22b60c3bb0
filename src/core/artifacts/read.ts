import { closeSync } from 'node:fs';
import { formatBytes, formatCount } from '../model/text';
import type { Artifact, Block, ByteRange } from './artifact';
import type { Report } from './codecs/codec';
import type { DecodeOptions } from './decode';
import { openToRead, readAt } from './disk';
import { resolveLimits } from './limits';
import { fill, fillFirst, openReader, UTF8_BOM, type Reader } from './reader';

const HEAD_BYTES = 64 * 1024;
const BLOCK_BYTES = 1 << 20;
/**
 * A decoder inflates one chunk ahead. Waiting to top a block up would leave it, and then the
 * caller, idle in turn.
 */
const ENOUGH_BYTES = BLOCK_BYTES / 4;
const NEWLINE = 10;

interface Head {
  bytes: Buffer;
  complete: boolean;
}

export interface ReadOptions extends DecodeOptions {
  onProblem: Report;
}

/** The first 64 KiB after any BOM and leading NULs. Damage is left for the full read to report. */
export async function readHead(
  artifact: Artifact,
  options: Omit<DecodeOptions, 'onProblem'> = {},
): Promise<Head> {
  const plain = readPlainHead(artifact);
  if (plain) return plain;
  const reader = openReader(artifact, options);
  const buffer = takeBuffer();
  try {
    const filled = await fillFirst(reader, buffer.subarray(0, HEAD_BYTES + 1), HEAD_BYTES + 1);
    const bytes = Buffer.allocUnsafe(Math.min(filled, HEAD_BYTES));
    buffer.copy(bytes);
    return { bytes, complete: filled <= HEAD_BYTES };
  } finally {
    spare = buffer;
    await reader.close();
  }
}

/** With no codec and no padding, one read is enough. */
function readPlainHead({ diskPath, start, end, codecs }: Artifact): Head | undefined {
  if (codecs.length > 0) return undefined;
  const descriptor = openToRead(diskPath);
  try {
    const bytes = readAt(descriptor, start, Math.min(end - start, HEAD_BYTES));
    const isPadded = bytes[0] === 0 || bytes[0] === UTF8_BOM[0];
    return isPadded ? undefined : { bytes, complete: end - start <= HEAD_BYTES };
  } finally {
    closeSync(descriptor);
  }
}

/** Blocks that end anywhere. */
export async function* readChunks(artifact: Artifact, options: ReadOptions): AsyncIterable<Block> {
  const reader = openReader(artifact, options);
  const buffer = takeBuffer();
  try {
    let filled = await fillFirst(reader, buffer, ENOUGH_BYTES);
    for (; filled > 0; filled = await fill(reader, buffer, 0, ENOUGH_BYTES)) {
      yield { bytes: buffer.subarray(0, filled), offset: reader.position - filled };
    }
  } finally {
    spare = buffer;
    await reader.close();
  }
}

/** Blocks that end at a newline, except the last. `range` is only for artifacts with no codec. */
export async function* readLineBlocks(
  artifact: Artifact,
  options: ReadOptions & { range?: ByteRange | undefined },
  into?: Buffer,
): AsyncIterable<Block> {
  const { lineBytes } = resolveLimits(options);
  const reader = openReader(artifact, options, options.range);
  const pooled = takeBuffer();
  // No whole line above the limit fits, so only a full buffer needs checking.
  const usual = (into ?? pooled).subarray(0, lineBytes + 1);
  let buffer = usual;
  let wanted = Math.min(buffer.length, ENOUGH_BYTES);
  try {
    let filled = await fillFirst(reader, buffer, wanted);
    let searched = 0;
    while (filled > 0) {
      const offset = reader.position - filled;
      const newline = buffer.subarray(searched, filled).lastIndexOf(NEWLINE);
      if (filled < wanted) return yield { bytes: buffer.subarray(0, filled), offset };
      if (newline >= 0) {
        const end = searched + newline + 1;
        yield { bytes: buffer.subarray(0, end), offset };
        const rest = buffer.subarray(end, filled);
        if (rest.length < usual.length / 2) buffer = usual;
        searched = filled = rest.copy(buffer);
      } else if (filled > lineBytes) {
        buffer[lineBytes] = NEWLINE;
        yield { bytes: buffer, offset };
        options.onProblem(lineTooLong(offset, lineBytes));
        buffer = usual;
        filled = await skipLine(reader, buffer);
        searched = 0;
      } else {
        if (filled === buffer.length) buffer = Buffer.concat([buffer], grown(filled, lineBytes));
        searched = filled;
      }
      wanted = Math.min(buffer.length, filled + ENOUGH_BYTES);
      filled = await fill(reader, buffer, filled, wanted);
    }
  } finally {
    spare = pooled;
    await reader.close();
  }
}

function grown(size: number, lineBytes: number): number {
  return size * 4 < lineBytes ? size * 4 : lineBytes + 1;
}

/** Reads past the next newline. Returns how many bytes after it `buffer` holds. */
async function skipLine(reader: Reader, buffer: Buffer): Promise<number> {
  for (;;) {
    const bytes = buffer.subarray(0, await reader.read(buffer, 0));
    const newline = bytes.indexOf(NEWLINE);
    if (newline >= 0 || bytes.length === 0) return bytes.copy(buffer, 0, newline + 1);
  }
}

function lineTooLong(offset: number, limit: number): string {
  return `The line at byte ${formatCount(offset)} is longer than the limit of ${formatBytes(limit)}. The rest of that line was not read.`;
}

/** Passed from file to file, so that thousands of small ones allocate nothing. */
let spare: Buffer | undefined;

function takeBuffer(): Buffer {
  const buffer = spare ?? Buffer.allocUnsafeSlow(BLOCK_BYTES);
  spare = undefined;
  return buffer;
}
