import { isUtf8 } from 'node:buffer';
import { StringDecoder } from 'node:string_decoder';
import { keepLine, type PhysicalLine } from './lines';
import type { Line } from './scan';

const MOST_FRAGMENTS = 4096;
const MOST_INTERLEAVED = 1000;

/** A line that a container runtime cut, while its pieces arrive. */
export class Fragments {
  readonly stream: string;
  /** Lines of the other stream that came between the pieces. They follow as their own records. */
  readonly interleaved: PhysicalLine[] = [];
  private readonly pieces: { bytes: Buffer; contentStart: number }[] = [];

  constructor(first: PhysicalLine, line: Line) {
    this.stream = line.stream;
    this.add(first, line);
  }

  get isFull(): boolean {
    return this.pieces.length >= MOST_FRAGMENTS || this.interleaved.length >= MOST_INTERLEAVED;
  }

  add(physical: PhysicalLine, line: Line): void {
    // Docker's content is in a buffer of its own, and holds whole characters.
    const contentStart = line.bytes === physical.bytes ? line.payload - physical.start : 0;
    this.pieces.push({ bytes: keepLine(physical).bytes, contentStart });
  }

  /** The pieces as text, if the file's bytes would not give it: a character or a line intrudes. */
  repairedText(): string | undefined {
    const { pieces } = this;
    const isIntact = this.interleaved.length === 0 && pieces.every(({ bytes }) => isUtf8(bytes));
    if (isIntact || pieces.length === 1) return undefined;
    const content = new StringDecoder('utf8');
    return pieces
      .map(
        ({ bytes, contentStart }) =>
          bytes.toString('utf8', 0, contentStart) + content.write(bytes.subarray(contentStart)),
      )
      .join('\n');
  }
}
