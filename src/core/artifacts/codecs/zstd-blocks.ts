import { Decompress } from 'fzstd';
import { asBuffer } from '../bytes';

export const MAX_BLOCK_BYTES = 128 * 1024;

/** fzstd waits for 18 bytes before it reads a frame's header. These are four empty blocks. */
const FILLER = Buffer.alloc(12);

/** Where fzstd keeps the output that later blocks may refer to. */
interface Internals {
  s: { w: Uint8Array };
}

/**
 * Decodes one frame a block at a time. fzstd moves its whole window along after every block, which
 * makes `zstd --long` ten times slower, so it is lent a view that slides over a larger buffer.
 */
export class BlockDecoder {
  private readonly decoder = new Decompress((block) => this.accept(block));
  private readonly scratch = new Uint8Array(MAX_BLOCK_BYTES);
  private readonly windowBytes: number;
  private readonly history: Uint8Array;
  private end: number;
  private output: Uint8Array = this.scratch;

  constructor(frameHeader: Buffer) {
    // Blocks that come before the window is known are empty, and `accept` passes them by.
    this.decoder.push(Buffer.concat([frameHeader, FILLER]));
    this.windowBytes = this.end = this.state.w.length;
    this.history = new Uint8Array(Math.ceil(this.windowBytes * 1.25) + MAX_BLOCK_BYTES);
  }

  /** Throws if the block is damaged. */
  decode(header: Buffer, body: Buffer, last: boolean): Buffer {
    this.state.w = this.history.subarray(this.end - this.windowBytes, this.end);
    this.output = this.scratch.subarray(0, 0);
    // In two parts, because fzstd keeps hold of every chunk that is a whole block.
    this.decoder.push(header.subarray(0, 1));
    this.decoder.push(Buffer.concat([header.subarray(1), body]), last);
    return asBuffer(this.output);
  }

  private get state(): { w: Uint8Array } {
    return (this.decoder as unknown as Internals).s;
  }

  private accept(block: Uint8Array): void {
    if (block.length === 0) return;
    if (this.end + block.length > this.history.length) {
      this.history.copyWithin(0, this.end - this.windowBytes, this.end);
      this.end = this.windowBytes;
    }
    this.history.set(block, this.end);
    this.end += block.length;
    this.output = block;
    this.state.w = this.scratch.subarray(0, block.length);
  }
}
