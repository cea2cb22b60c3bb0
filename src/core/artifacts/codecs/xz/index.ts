import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { formatBytes } from '../../../model/text';
import { startsWith } from '../../bytes';
import { failedChecksum, reportEnding, trailingBytes } from '../codec';
import type { ByteSource, DecodeContext, Ending } from '../codec';
import { Cursor } from '../cursor';
import { Lzma2 } from './lzma2';

export const XZ_MAGIC = [0xfd, 0x37, 0x7a, 0x58, 0x5a, 0];

const CHECK = { crc32: 1, crc64: 4, sha256: 10 };
const LZMA2_FILTER = 0x21;
const BLOCK_FLAGS = { moreFilters: 0x03, storedSize: 0x40, size: 0x80 };
const HEADER_BYTES = 12;
const FOOTER_BYTES = 12;
/** Small enough that the allocator reuses the memory. */
const OUTPUT_BYTES = 64 << 10;

const OTHER_FILTER = 'The xz data uses a filter that is not supported. Expand it with xz -d first.';

/** Ends the reading, with a sentence for the user. */
class Stop extends Error {}

class Damage extends Error {
  constructor(readonly ending: Ending) {
    super();
  }
}

/** A decoder serves one file at a time. One is kept for the next, until memory is wanted. */
let idle: WeakRef<Lzma2> | undefined;

export async function* decodeXz(
  source: ByteSource,
  context: DecodeContext,
): AsyncGenerator<Buffer> {
  const lzma2 = idle?.deref() ?? new Lzma2();
  idle = undefined;
  const cursor = new Cursor(source.open());
  try {
    while (await cursor.skipNuls()) {
      if (!startsWith(await cursor.peek(XZ_MAGIC.length), XZ_MAGIC)) {
        return context.report(trailingBytes('xz'));
      }
      yield* new Stream(cursor, lzma2, context).decode();
    }
  } catch (error) {
    if (error instanceof Damage) reportEnding(error.ending, 'xz', context.report);
    else if (error instanceof Stop) context.report(error.message);
    else throw error;
  } finally {
    idle = new WeakRef(lzma2);
    await cursor.close();
  }
}

/** The framing of one stream: a header, blocks, an index of the blocks and a footer. */
class Stream {
  private readonly start: number;

  constructor(
    private readonly cursor: Cursor,
    private readonly lzma2: Lzma2,
    private readonly context: DecodeContext,
  ) {
    this.start = cursor.position;
  }

  async *decode(): AsyncGenerator<Buffer> {
    const flags = checked((await this.take(HEADER_BYTES)).subarray(XZ_MAGIC.length));
    let blocks = 0;
    for (let words; (words = (await this.take(1))[0]!) > 0; blocks++) {
      const header = checked(Buffer.concat([Buffer.of(words), await this.take(words * 4 + 3)]));
      yield* this.decodeBlock(readDictionaryBytes(header), flags[1]! & 0x0f);
    }
    // An index that lists more blocks shows that some were lost.
    if ((await this.takeNumber()) !== blocks) throw new Damage('corrupt');
    for (let sizes = 0; sizes < 2 * blocks; sizes++) await this.takeNumber();
    await this.takePadding();
    const end = await this.take(4 + FOOTER_BYTES);
    if (end.toString('latin1', end.length - 2) !== 'YZ') throw new Damage('corrupt');
  }

  private async *decodeBlock(dictionaryBytes: number, check: number): AsyncGenerator<Buffer> {
    const limit = this.context.limits.xzDictionaryBytes;
    if (dictionaryBytes > limit) {
      throw new Stop(
        `The xz data needs a dictionary above the limit of ${formatBytes(limit)}, and was not read.`,
      );
    }
    const checksum = new Checksum(check, this.lzma2);
    const chunks = this.lzma2.decode(this.cursor, dictionaryBytes);
    let next = await chunks.next();
    for (; !next.done; next = await chunks.next()) {
      checksum.add(next.value);
      for (let at = 0; at < next.value.length; at += OUTPUT_BYTES) {
        yield Buffer.from(next.value.subarray(at, at + OUTPUT_BYTES));
      }
    }
    if (next.value !== 'whole') throw new Damage(next.value);
    await this.takePadding();
    const stated = await this.take(check === 0 ? 0 : 4 << Math.floor((check - 1) / 3));
    if (!checksum.allows(stated)) this.context.report(failedChecksum('xz'));
  }

  private async take(count: number): Promise<Buffer> {
    const bytes = await this.cursor.take(count);
    if (bytes.length < count) throw new Damage('cut');
    return bytes;
  }

  private async takePadding(): Promise<void> {
    await this.take(3 - ((this.cursor.position - this.start + 3) % 4));
  }

  private async takeNumber(): Promise<number> {
    let value = 0;
    for (let place = 0; place < 9; place++) {
      const byte = (await this.take(1))[0]!;
      value += (byte & 0x7f) * 128 ** place;
      if (byte < 0x80) return value;
    }
    throw new Damage('corrupt');
  }
}

class Checksum {
  private crc32 = 0;
  private crc64 = 0n;
  private readonly sha256;

  constructor(
    private readonly kind: number,
    private readonly lzma2: Lzma2,
  ) {
    this.sha256 = kind === CHECK.sha256 ? createHash('sha256') : undefined;
  }

  add(bytes: Buffer): void {
    // Node gives 0 for some empty buffers, whatever the start value.
    if (bytes.length === 0) return;
    if (this.kind === CHECK.crc32) this.crc32 = crc32(bytes, this.crc32);
    if (this.kind === CHECK.crc64) this.crc64 = this.lzma2.crc64(bytes, this.crc64);
    this.sha256?.update(bytes);
  }

  /** True also for a kind that is none or is not defined yet. */
  allows(stated: Buffer): boolean {
    if (this.kind === CHECK.crc32) return stated.readUInt32LE() === this.crc32;
    if (this.kind === CHECK.crc64) return stated.readBigInt64LE() === this.crc64;
    return this.sha256?.digest().equals(stated) ?? true;
  }
}

/** Takes the CRC-32 off the end of a header. */
function checked(header: Buffer): Buffer {
  const content = header.subarray(0, -4);
  if (crc32(content) !== header.readUInt32LE(content.length)) throw new Damage('corrupt');
  return content;
}

function readDictionaryBytes(header: Buffer): number {
  const flags = header[1]!;
  let at = 2;
  for (const size of [BLOCK_FLAGS.storedSize, BLOCK_FLAGS.size]) {
    if (flags & size) while (header[at++]! >= 0x80);
  }
  if (flags & BLOCK_FLAGS.moreFilters || header[at] !== LZMA2_FILTER) throw new Stop(OTHER_FILTER);
  const bits = header[at + 2] ?? 0;
  return (2 + (bits % 2)) * 2 ** (11 + Math.floor(bits / 2));
}
