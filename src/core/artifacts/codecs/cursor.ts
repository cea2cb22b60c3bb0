import { countLeadingNuls, NO_BYTES } from '../bytes';

/** Reads a stream of chunks without regard to where they end. */
export class Cursor {
  position = 0;
  private held = NO_BYTES;
  private readonly chunks: AsyncIterator<Buffer>;

  constructor(chunks: AsyncIterable<Buffer>) {
    this.chunks = chunks[Symbol.asyncIterator]();
  }

  /** At least `count` bytes, unless the stream ends first. */
  async peek(count = 1): Promise<Buffer> {
    while (this.held.length < count) {
      const next = await this.chunks.next();
      if (next.done) break;
      this.held = this.held.length === 0 ? next.value : Buffer.concat([this.held, next.value]);
    }
    return this.held;
  }

  /** Passes bytes that `peek` has returned. */
  advance(count: number): void {
    this.held = this.held.subarray(count);
    this.position += count;
  }

  /** Exactly `count` bytes, unless the stream ends first. */
  async take(count: number): Promise<Buffer> {
    const bytes = (await this.peek(count)).subarray(0, count);
    this.advance(bytes.length);
    return bytes;
  }

  async skip(count: number): Promise<void> {
    const target = this.position + count;
    while (this.position < target && (await this.peek()).length > 0) {
      this.advance(Math.min(this.held.length, target - this.position));
    }
  }

  /** False if nothing else follows them. */
  async skipNuls(): Promise<boolean> {
    while ((await this.peek())[0] === 0) this.advance(countLeadingNuls(this.held));
    return this.held.length > 0;
  }

  /** False if the stream ends without it. */
  async skipTo(mark: Buffer): Promise<boolean> {
    while ((await this.peek(mark.length)).length >= mark.length) {
      const index = this.held.indexOf(mark);
      this.advance(index >= 0 ? index : this.held.length - mark.length + 1);
      if (index >= 0) return true;
    }
    return false;
  }

  async close(): Promise<void> {
    await this.chunks.return?.();
  }
}
