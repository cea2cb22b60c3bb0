import type { ByteSource } from './codec';

const [LF, CR] = [0x0a, 0x0d];

/** Enough to hold the first line end of any ordinary file, and no more than a first read gives. */
export const LINE_END_SNIFF_BYTES = 32 * 1024;

/** Text whose first line end, if it has one, lies further on. */
export function lacksLineFeed(bytes: Buffer): boolean {
  return !bytes.includes(LF) && !bytes.includes(0);
}

/** Among line feeds, a carriage return redraws a line. With none, it is the line end. */
export function endsLinesInCr(start: Buffer): boolean {
  return lacksLineFeed(start) && start.subarray(0, -1).includes(CR);
}

/** Turns each CR that no LF follows into one, so offsets stay as they were. */
export async function* decodeCarriageReturns(source: ByteSource): AsyncGenerator<Buffer> {
  let heldBack: Buffer[] = [];
  for await (const chunk of source.open()) {
    const bytes = Buffer.concat([...heldBack, chunk]);
    const end = bytes.at(-1) === CR ? bytes.length - 1 : bytes.length;
    for (let at = 0; at < end; at++) if (bytes[at] === CR && bytes[at + 1] !== LF) bytes[at] = LF;
    heldBack = end < bytes.length ? [bytes.subarray(end)] : [];
    yield bytes.subarray(0, end);
  }
  if (heldBack.length > 0) yield Buffer.of(LF);
}
