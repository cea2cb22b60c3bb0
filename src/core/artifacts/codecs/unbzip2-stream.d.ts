declare module 'unbzip2-stream/lib/bit_iterator' {
  export type Bits = { bytesRead: number };
  export default function bitIterator(nextChunk: () => Buffer | undefined): Bits;
}

declare module 'unbzip2-stream/lib/bzip2' {
  import type { Bits } from 'unbzip2-stream/lib/bit_iterator';

  const bzip2: {
    /** Gives the size of a block, in 100,000 bytes. */
    header(bits: Bits): number;
    /** Gives the stream's checksum so far, or null at its end. */
    decompress(
      bits: Bits,
      onByte: (byte: number) => void,
      work: Int32Array,
      size: number,
      checksum: number,
    ): number | null;
  };
  export default bzip2;
}
