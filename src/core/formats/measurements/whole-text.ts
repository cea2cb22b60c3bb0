import type { FormatInput } from '../format';

const MAX_BYTES = 64 << 20;

export async function readWholeText(input: FormatInput): Promise<string> {
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const { bytes } of input.chunks()) {
    size += bytes.length;
    if (size > MAX_BYTES) throw new RangeError('it is over 64 MiB, too large for a load-test file');
    pieces.push(Buffer.from(bytes));
  }
  return Buffer.concat(pieces).toString();
}

/** Gives the line of each of a rising series of offsets. */
export function lineCounter(text: string): (offset: number) => number {
  let line = 1;
  let next = text.indexOf('\n');
  return (offset) => {
    for (; next >= 0 && next < offset; next = text.indexOf('\n', next + 1)) line++;
    return line;
  };
}
