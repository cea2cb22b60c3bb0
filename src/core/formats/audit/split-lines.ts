import type { Block } from '../../artifacts/artifact';
import { NEWLINE } from './json-bytes';

export interface Line extends Block {
  number: number;
}

/** Numbers the lines of consecutive blocks. A line's bytes lack its `\n` but keep any `\r`. */
export class LineSplitter {
  lineEnds = 0;

  *split({ bytes, offset }: Block): Generator<Line> {
    for (let start = 0; start < bytes.length;) {
      const found = bytes.indexOf(NEWLINE, start);
      const end = found < 0 ? bytes.length : found;
      const number = this.lineEnds + 1;
      if (found >= 0) this.lineEnds++;
      yield { bytes: bytes.subarray(start, end), offset: offset + start, number };
      start = end + 1;
    }
  }
}
