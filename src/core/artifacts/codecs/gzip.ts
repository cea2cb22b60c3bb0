import { crc32 } from 'node:zlib';
import {
  failedChecksum,
  reportEnding,
  trailingBytes,
  type ByteSource,
  type DecodeContext,
  type Ending,
} from './codec';
import { Cursor } from './cursor';
import { inflate } from './inflate';

const MAGIC = Buffer.from([0x1f, 0x8b, 8]);
const FLAG = { headerCrc: 2, extra: 4, name: 8, comment: 16 };
const NUL = Buffer.alloc(1);
/** Each damaged stream costs another pass over the source. */
const MAX_DAMAGED_STREAMS = 8;

/**
 * Reads the framing here and leaves only deflate to zlib, whose own gunzip drops output when a
 * checksum fails or garbage follows, and stops at padding between streams.
 */
export async function* decodeGzip(
  source: ByteSource,
  { report }: DecodeContext,
): AsyncGenerator<Buffer> {
  const cursor = new Cursor(source.open());
  try {
    for (let damaged = 0; damaged < MAX_DAMAGED_STREAMS && (await cursor.skipNuls());) {
      if (!MAGIC.equals((await cursor.peek(MAGIC.length)).subarray(0, MAGIC.length))) {
        report(trailingBytes('gzip'));
        if (!(await cursor.skipTo(MAGIC))) return;
      }
      const ending = yield* decodeStream(source, cursor, report);
      reportEnding(ending, 'gzip', report);
      if (ending === 'cut') return;
      if (ending === 'corrupt') damaged++;
    }
  } finally {
    await cursor.close();
  }
}

async function* decodeStream(
  source: ByteSource,
  cursor: Cursor,
  report: DecodeContext['report'],
): AsyncGenerator<Buffer, Ending> {
  const followsAnother = cursor.position > 0;
  await skipHeader(cursor);
  const chunks = inflate(source, cursor, followsAnother);
  let checksum = 0;
  try {
    let next = await chunks.next();
    for (; !next.done; next = await chunks.next()) {
      checksum = crc32(next.value, checksum);
      yield next.value;
    }
    if (next.value !== 'whole') return next.value;
  } finally {
    await chunks.return('cut');
  }
  const trailer = await cursor.take(8);
  if (trailer.length < 8) return 'cut';
  if (trailer.readUInt32LE(0) !== checksum) report(failedChecksum('gzip'));
  return 'whole';
}

async function skipHeader(cursor: Cursor): Promise<void> {
  const flags = (await cursor.take(10))[3] ?? 0;
  if (flags & FLAG.extra) {
    const [low = 0, high = 0] = await cursor.take(2);
    await cursor.skip(low | (high << 8));
  }
  for (const text of [FLAG.name, FLAG.comment]) {
    if (flags & text && (await cursor.skipTo(NUL))) cursor.advance(1);
  }
  if (flags & FLAG.headerCrc) await cursor.skip(2);
}
