import { Decompress } from 'fzstd';
import loadXxhash from 'xxhash-wasm';
import { formatBytes } from '../../model/text';
import { asBuffer, NO_BYTES, startsWith } from '../bytes';
import {
  failedChecksum,
  reportEnding,
  trailingBytes,
  type ByteSource,
  type DecodeContext,
  type Ending,
} from './codec';
import { Cursor } from './cursor';

const MAGIC = [0x28, 0xb5, 0x2f, 0xfd];
const FLAG = { checksum: 4, singleSegment: 32 };
const RUN_LENGTH_BLOCK = 1;
const MAX_BLOCK_BYTES = 128 * 1024;

let xxhash: ReturnType<typeof loadXxhash> | undefined;

export function isZstd(bytes: Buffer): boolean {
  return startsWith(bytes, MAGIC) || isSkippableFrame(bytes);
}

/** pzstd begins with one. */
function isSkippableFrame(bytes: Buffer): boolean {
  return bytes.length >= 8 && bytes.readUInt32LE(0) >>> 4 === 0x184d2a5;
}

/**
 * Hands fzstd one block at a time: it expands whatever it is given at once, allocates whatever
 * window a frame asks for, and verifies no checksum.
 */
export async function* decodeZstd(
  source: ByteSource,
  context: DecodeContext,
): AsyncGenerator<Buffer> {
  const cursor = new Cursor(source.open());
  try {
    while (await cursor.skipNuls()) {
      const start = await cursor.peek(8);
      if (isSkippableFrame(start)) {
        await cursor.skip(8 + start.readUInt32LE(4));
        continue;
      }
      if (!isZstd(start)) return context.report(trailingBytes('zstd'));
      const ending = yield* decodeFrame(cursor, context);
      if (ending !== 'whole')
        return ending === 'refused' ? undefined : reportEnding(ending, 'zstd', context.report);
    }
  } finally {
    await cursor.close();
  }
}

async function* decodeFrame(
  cursor: Cursor,
  { limits, report }: DecodeContext,
): AsyncGenerator<Buffer, Ending | 'refused'> {
  const frame = await readFrameHeader(cursor);
  if (!frame) return 'cut';
  if (frame.windowBytes > limits.zstdWindowBytes) {
    report(
      `The zstd data needs a window of ${formatBytes(frame.windowBytes)}, above the limit of ${formatBytes(limits.zstdWindowBytes)}, and was not read.`,
    );
    return 'refused';
  }
  const hash = frame.hasChecksum ? (await (xxhash ??= loadXxhash())).create64() : null;
  const decoded: Buffer[] = [];
  const decoder = new Decompress((block) => decoded.push(asBuffer(block)));
  let pending = frame.bytes;
  for (let last = false; !last;) {
    const header = await cursor.take(3);
    if (header.length < 3) return 'cut';
    const bits = header.readUIntLE(0, 3);
    last = (bits & 1) === 1;
    if (bits >> 3 > MAX_BLOCK_BYTES) return 'corrupt';
    const size = ((bits >> 1) & 3) === RUN_LENGTH_BLOCK ? 1 : bits >> 3;
    const body = await cursor.take(size);
    if (body.length < size) return 'cut';
    try {
      decoder.push(Buffer.concat([pending, header, body]), last);
    } catch {
      return 'corrupt';
    }
    pending = NO_BYTES;
    for (const block of decoded.splice(0)) {
      hash?.update(block);
      yield block;
    }
  }
  if (!hash) return 'whole';
  const checksum = await cursor.take(4);
  if (checksum.length < 4) return 'cut';
  if (checksum.readUInt32LE(0) !== Number(hash.digest() & 0xffffffffn)) {
    report(failedChecksum('zstd'));
  }
  return 'whole';
}

interface FrameHeader {
  /** With the checksum flag cleared, since the checksum is not passed on. */
  bytes: Buffer;
  hasChecksum: boolean;
  windowBytes: number;
}

async function readFrameHeader(cursor: Cursor): Promise<FrameHeader | null> {
  const flags = (await cursor.peek(5))[4] ?? 0;
  const single = (flags & FLAG.singleSegment) !== 0;
  const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : Number(single);
  const length = (single ? 5 : 6) + [0, 1, 2, 4][flags & 3]! + sizeBytes;
  const bytes = Buffer.from(await cursor.take(length));
  if (bytes.length < length) return null;
  bytes[4] = flags & ~FLAG.checksum;
  const windowBytes = single
    ? bytes.subarray(length - sizeBytes).reduceRight((size, byte) => size * 256 + byte, 0)
    : 2 ** (10 + (bytes[5]! >> 3)) * (1 + (bytes[5]! & 7) / 8);
  return { bytes, hasChecksum: (flags & FLAG.checksum) !== 0, windowBytes };
}
