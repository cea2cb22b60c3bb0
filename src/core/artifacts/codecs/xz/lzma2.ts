import { growTo, instantiate, type Assembly } from '../../../model/assets';
import type { Ending } from '../codec';
import type { Cursor } from '../cursor';

/** The exports of assembly/index.ts. */
type XzAssembly = Assembly & {
  setProperties(byte: number): number;
  resetState(): void;
  decodeChunk(inputBytes: number, oldest: number, at: number, end: number, reach: number): number;
  isWhole: { value: number };
  crc64(previous: bigint, at: number, end: number): bigint;
};

/** A chunk's first byte. Above `compressed`, each kind also does what those before it do. */
const CHUNK = {
  end: 0,
  storedAfresh: 1,
  stored: 2,
  compressed: 0x80,
  newState: 0xa0,
  newProperties: 0xc0,
  newDictionary: 0xe0,
};
/** The window slides when this much, or half a dictionary, has been added to it. */
const LEAST_SLACK = 4 << 20;

/** Decodes the blocks of one stream at a time. */
export class Lzma2 {
  private readonly assembly = instantiate('xz') as XzAssembly;
  private readonly start = this.assembly.WINDOW!.value;
  private at = this.start;

  /** Yields views of the window, each valid until the next. */
  async *decode(cursor: Cursor, dictionaryBytes: number): AsyncGenerator<Buffer, Ending> {
    const { assembly } = this;
    let hasDictionary = false;
    let hasProperties = false;
    for (;;) {
      const [kind] = await cursor.take(1);
      if (kind === undefined) return 'cut';
      if (kind === CHUNK.end) return 'whole';
      const isStored = kind < CHUNK.compressed;
      if (kind === CHUNK.storedAfresh || kind >= CHUNK.newDictionary) {
        [hasDictionary, hasProperties, this.at] = [true, false, this.start];
      }
      if (!hasDictionary || (isStored && kind > CHUNK.stored)) return 'corrupt';

      const headerBytes = isStored ? 2 : kind < CHUNK.newProperties ? 4 : 5;
      const header = await cursor.take(headerBytes);
      if (header.length < headerBytes) return 'cut';
      if (kind >= CHUNK.newProperties) hasProperties = assembly.setProperties(header[4]!) !== 0;
      if (!isStored && !hasProperties) return 'corrupt';
      if (kind >= CHUNK.newState) assembly.resetState();

      const size = (isStored ? 0 : (kind & 0x1f) << 16) + header.readUInt16BE(0) + 1;
      const inputBytes = isStored ? size : header.readUInt16BE(2) + 1;
      const input = await cursor.take(inputBytes);
      yield this.addChunk(input, size, isStored, dictionaryBytes);
      if (input.length < inputBytes) return 'cut';
      if (!isStored && !assembly.isWhole.value) return 'corrupt';
    }
  }

  /** `view` is one that `decode` has just yielded. */
  crc64(view: Buffer, previous: bigint): bigint {
    return this.assembly.crc64(previous, view.byteOffset, view.byteOffset + view.length);
  }

  private addChunk(
    input: Buffer,
    size: number,
    isStored: boolean,
    dictionaryBytes: number,
  ): Buffer {
    const { assembly, start } = this;
    const surplus = this.at - start - dictionaryBytes;
    if (surplus > Math.max(LEAST_SLACK, dictionaryBytes / 2)) {
      // By a multiple of 16, which the decoder's contexts depend on.
      const shift = surplus - (surplus % 16);
      Buffer.from(assembly.memory.buffer).copyWithin(start, start + shift, this.at);
      this.at -= shift;
    }
    const from = this.at;
    growTo(assembly, from + size + assembly.PADDING!.value);
    const memory = Buffer.from(assembly.memory.buffer);
    const copied = input.copy(memory, isStored ? from : assembly.INPUT!.value);
    this.at = isStored
      ? from + copied
      : assembly.decodeChunk(copied, start, from, from + size, dictionaryBytes);
    return memory.subarray(from, this.at);
  }
}
