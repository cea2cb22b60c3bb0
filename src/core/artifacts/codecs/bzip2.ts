import unbzip2 from 'unbzip2-stream';
import { reportEnding, type ByteSource, type DecodeContext } from './codec';

/** The library expands whatever it is given at once. */
const PIECE_BYTES = 4096;

export async function* decodeBzip2(
  source: ByteSource,
  { report }: DecodeContext,
): AsyncGenerator<Buffer> {
  const decoded: Buffer[] = [];
  let failure: Error | undefined;
  const stream = unbzip2()
    .on('data', (block: Buffer) => decoded.push(block))
    .on('error', (error: Error) => (failure ??= error));
  for await (const chunk of source.open()) {
    for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
      stream.write(chunk.subarray(at, at + PIECE_BYTES));
      yield* decoded.splice(0);
      if (failure) return reportEnding('corrupt', 'bzip2', report);
    }
  }
  stream.end();
  yield* decoded;
  // The library holds up to a block back, and names the damage that it finds there.
  if (failure) reportEnding(failure.name === 'Bzip2Error' ? 'corrupt' : 'cut', 'bzip2', report);
}
