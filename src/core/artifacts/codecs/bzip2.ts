import bitIterator from 'unbzip2-stream/lib/bit_iterator';
import bzip2 from 'unbzip2-stream/lib/bzip2';
import { reportEnding, type ByteSource, type DecodeContext } from './codec';
import { Cursor } from './cursor';

const LARGEST_BLOCK_BYTES = 925_000;
const OUTPUT_BYTES = 1 << 16;

/** A block at a time: the library's own stream expands a small file whole, however large it gets. */
export async function* decodeBzip2(
  source: ByteSource,
  { report }: DecodeContext,
): AsyncGenerator<Buffer> {
  const cursor = new Cursor(source.open());
  try {
    const ahead = [await cursor.take(LARGEST_BLOCK_BYTES)];
    const bits = bitIterator(() => ahead.shift());
    let work = new Int32Array(0);
    let checksum: number | null = null;
    while (checksum !== null || bits.bytesRead < cursor.position) {
      const output: Buffer[] = [];
      let [piece, filled] = [Buffer.allocUnsafe(OUTPUT_BYTES), 0];
      const onByte = (byte: number): void => {
        piece[filled++] = byte;
        if (filled < OUTPUT_BYTES) return;
        output.push(piece);
        [piece, filled] = [Buffer.allocUnsafe(OUTPUT_BYTES), 0];
      };
      try {
        if (checksum === null) work = new Int32Array(bzip2.header(bits) * 100_000);
        checksum = bzip2.decompress(bits, onByte, work, work.length, checksum ?? 0);
      } catch (error) {
        const isDamage = (error as Error).name === 'Bzip2Error';
        return reportEnding(isDamage ? 'corrupt' : 'cut', 'bzip2', report);
      }
      yield* [...output, piece.subarray(0, filled)];
      const more = await cursor.take(LARGEST_BLOCK_BYTES - (cursor.position - bits.bytesRead));
      if (more.length > 0) ahead.push(more);
    }
  } finally {
    await cursor.close();
  }
}
