import { XzReadableStream } from 'xz-decompress';
import { NO_BYTES } from '../bytes';
import { cutShort, trailingBytes, type ByteSource, type DecodeContext } from './codec';
import { Cursor } from './cursor';

export const XZ_MAGIC = [0xfd, 0x37, 0x7a, 0x58, 0x5a, 0];

/**
 * The WebAssembly module of xz-decompress, driven directly. The package's stream holds a global
 * lock, so nested xz would wait for ever, and it drops its last output on damage.
 */
interface XzModule {
  memory: { buffer: ArrayBuffer };
  create_context(): number;
  destroy_context(context: number): void;
  supply_input(context: number, length: number): void;
  get_next_output(context: number): number;
}

interface XzLoader {
  _getModuleInstance(): Promise<void>;
  _moduleInstance: { exports: XzModule };
}

/** The 32-bit fields of a context. */
const FIELD = { capacity: 0, input: 1, inputUsed: 2, output: 4, outputUsed: 5 };
const STATUS = { ok: 0, streamEnd: 1 };
/** The decoder takes 12 bytes after a stream for the next one's header before it gives up. */
const AFTER_FOOTER = /000[014]595a(00)*(..){0,12}$/;
const TAIL_BYTES = 32;
const TOO_LARGE = 'The xz data needs a dictionary above the limit of 64 MiB, and was not read.';
const UNSUPPORTED =
  'The xz data uses a filter or checksum that is not supported. Expand it with xz -d first.';
const FAILURES: Record<number, string> = { 2: UNSUPPORTED, 4: TOO_LARGE, 6: UNSUPPORTED };
const DAMAGED =
  'The xz data is damaged or fails its checksum. What came before was read, and some of it may be wrong.';

/** A module serves one stream at a time. One is kept for the next, until memory is wanted. */
let idle: WeakRef<XzModule> | undefined;

async function acquireModule(): Promise<XzModule> {
  const kept = idle?.deref();
  idle = undefined;
  if (kept) return kept;
  const loader = XzReadableStream as unknown as XzLoader;
  await loader._getModuleInstance();
  return loader._moduleInstance.exports;
}

export async function* decodeXz(
  source: ByteSource,
  { report }: DecodeContext,
): AsyncGenerator<Buffer> {
  const xz = await acquireModule();
  const cursor = new Cursor(source.open());
  try {
    await cursor.skipNuls();
    const failure = yield* decodeStreams(xz, cursor);
    if (failure) report(failure);
  } finally {
    idle = new WeakRef(xz);
    await cursor.close();
  }
}

async function* decodeStreams(xz: XzModule, cursor: Cursor): AsyncGenerator<Buffer, string | null> {
  const context = xz.create_context();
  // Memory may grow in any call, which detaches the views of it.
  const fields = (): Uint32Array => new Uint32Array(xz.memory.buffer, context, 8);
  const capacity = fields()[FIELD.capacity]!;
  let tail = NO_BYTES;
  try {
    for (;;) {
      const input = (await cursor.peek()).subarray(0, capacity);
      new Uint8Array(xz.memory.buffer).set(input, fields()[FIELD.input]);
      xz.supply_input(context, input.length);
      const status = xz.get_next_output(context);
      const state = fields();
      const used = input.subarray(0, state[FIELD.inputUsed]);
      cursor.advance(used.length);
      tail = Buffer.concat([tail.subarray(-TAIL_BYTES), used.subarray(-TAIL_BYTES)]);
      const output = new Uint8Array(xz.memory.buffer, state[FIELD.output], state[FIELD.outputUsed]);
      const chunk = Buffer.allocUnsafe(output.length);
      chunk.set(output);
      state[FIELD.outputUsed] = 0;
      if (chunk.length > 0) yield chunk;
      if (status === STATUS.streamEnd) return null;
      const starved = input.length === 0 && chunk.length === 0;
      if (status === STATUS.ok && !starved) continue;
      if (AFTER_FOOTER.test(tail.toString('hex'))) return FAILURES[status] ?? trailingBytes('xz');
      return input.length === 0 ? cutShort('xz') : (FAILURES[status] ?? DAMAGED);
    }
  } finally {
    xz.destroy_context(context);
  }
}
