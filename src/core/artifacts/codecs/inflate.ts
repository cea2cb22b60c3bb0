import { createInflateRaw, inflateRawSync } from 'node:zlib';
import { reportEnding, type ByteSource, type DecodeContext, type Ending } from './codec';
import { Cursor } from './cursor';

const TARGET_OUTPUT = 1 << 20;
/** Deflate expands at most 1,032 times, so the size of a piece bounds the memory that it takes. */
const PIECE = { first: 4096, least: 1024, most: 96 * 1024, nearDamage: 32 };
/** Below this, setting up a stream costs more than inflating. */
const SMALL_INPUT = 16 * 1024;

export async function* decodeDeflate(
  source: ByteSource,
  { report }: DecodeContext,
): AsyncGenerator<Buffer> {
  const cursor = new Cursor(source.open());
  try {
    reportEnding(yield* inflate(source, cursor), 'zip', report);
  } finally {
    await cursor.close();
  }
}

/** Inflates the deflate stream at the cursor, and leaves the cursor after it. */
export async function* inflate(
  source: ByteSource,
  cursor: Cursor,
  oneOfMany = false,
): AsyncGenerator<Buffer, Ending> {
  const small = (oneOfMany || source.storedBytes <= SMALL_INPUT) && (await inflateAtOnce(cursor));
  if (small) {
    yield small;
    return 'whole';
  }
  const start = cursor.position;
  const progress = { delivered: 0 };
  const ending = yield* inflatePieces(source, cursor, progress, Infinity);
  if (ending !== 'corrupt') return ending;

  // zlib drops the output of the piece that fails, so go there again in small steps.
  const again = new Cursor(source.open());
  try {
    await again.skip(start);
    return yield* inflatePieces(source, again, progress, cursor.position);
  } finally {
    await again.close();
  }
}

async function inflateAtOnce(cursor: Cursor): Promise<Buffer | null> {
  const input = (await cursor.peek(SMALL_INPUT)).subarray(0, SMALL_INPUT);
  try {
    const { buffer, engine } = inflateRawSync(input, { info: true }) as unknown as {
      buffer: Buffer;
      engine: { bytesWritten: number };
    };
    cursor.advance(engine.bytesWritten);
    return buffer;
  } catch {
    return null;
  }
}

/** Each piece inflates on the thread pool while the caller works on the output of the one before. */
async function* inflatePieces(
  source: ByteSource,
  cursor: Cursor,
  progress: { delivered: number },
  damageAt: number,
): AsyncGenerator<Buffer, Ending> {
  const inflater = new Inflater(source.storedBytes);
  let pieceBytes = PIECE.first;
  let produced = 0;
  let ready: Buffer[] = [];
  function* deliver(): Generator<Buffer> {
    for (const chunk of ready) {
      produced += chunk.length;
      const fresh = produced - progress.delivered;
      if (fresh <= 0) continue;
      progress.delivered = produced;
      yield chunk.subarray(chunk.length - fresh);
    }
  }
  try {
    for (;;) {
      const size = Math.min(pieceBytes, Math.max(PIECE.nearDamage, damageAt - cursor.position));
      const piece = (await cursor.peek()).subarray(0, size);
      const pending = inflater.push(piece);
      yield* deliver();
      const { output, consumed, failed } = await pending;
      ready = output;
      if (!failed) cursor.advance(consumed);
      if (failed || consumed < piece.length || piece.length === 0) {
        yield* deliver();
        if (!failed) return 'whole';
        return piece.length === 0 ? 'cut' : 'corrupt';
      }
      const ratio = output.reduce((total, chunk) => total + chunk.length, 1) / piece.length;
      const fitting = Math.max(PIECE.least, Math.round(TARGET_OUTPUT / ratio));
      pieceBytes = Math.min(PIECE.most, pieceBytes * 4, fitting);
    }
  } finally {
    inflater.close();
  }
}

interface Step {
  output: Buffer[];
  consumed: number;
  failed: boolean;
}

class Inflater {
  private readonly stream;
  private output: Buffer[] = [];
  private onError = (): void => undefined;

  constructor(storedBytes: number) {
    const chunkSize = Math.min(4 * TARGET_OUTPUT, Math.max(64 * 1024, storedBytes * 2));
    this.stream = createInflateRaw({ chunkSize });
    this.stream.on('data', (chunk: Buffer) => this.output.push(chunk));
    this.stream.on('error', () => this.onError());
  }

  /** An empty piece ends the input. */
  push(piece: Buffer): Promise<Step> {
    const before = this.stream.bytesWritten;
    return new Promise((resolve) => {
      const finish = (failed: boolean): void => {
        // Whatever the stream still holds comes out as 'data'.
        while (!failed && this.stream.read() !== null);
        const { output } = this;
        this.output = [];
        resolve({ output, consumed: this.stream.bytesWritten - before, failed });
      };
      this.onError = () => finish(true);
      if (piece.length > 0) this.stream.write(piece, (error) => finish(Boolean(error)));
      else this.stream.once('end', () => finish(false)).end();
    });
  }

  close(): void {
    this.stream.destroy();
  }
}
