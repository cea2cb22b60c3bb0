import { markedEncoding } from '../model/text';
import { isTar, isTarStump } from './archives/tar';
import type { Artifact, Codec } from './artifact';
import { startsWith } from './bytes';
import { endsLinesInCr, lacksLineFeed, LINE_END_SNIFF_BYTES } from './codecs/carriage-returns';
import { Cursor } from './codecs/cursor';
import { XZ_MAGIC } from './codecs/xz';
import { isZstd } from './codecs/zstd';
import { decode, type DecodeOptions } from './decode';

export const SNIFF_BYTES = 512;

/** The first bytes after `padding` NULs. */
export interface Start {
  bytes: Buffer;
  padding: number;
}

export type Content =
  | { kind: 'file' }
  | { kind: 'stump' }
  | { kind: 'tar' | 'zip' }
  | { kind: 'compressed' | 'encoded'; codec: Codec }
  | { kind: 'unsupported'; message: string };

const UNSUPPORTED = [
  { name: '7z', command: '7z x', magic: /^377abcaf271c/ },
  { name: 'RAR', command: 'unrar x', magic: /^526172211a07/ },
  { name: 'LZ4', command: 'lz4 -d', magic: /^04224d18/ },
];

const BZIP2 = /^425a683[1-9](314159265359|177245385090)/;
// eslint-disable-next-line no-control-regex -- every other byte is a NUL
const UNMARKED_UTF16 = /^(?:[\t\n\r\x1b -~]\0){8}/;

export async function readStart(artifact: Artifact, options: DecodeOptions): Promise<Start> {
  const cursor = new Cursor(decode(artifact, options));
  try {
    await cursor.skipNuls();
    const padding = cursor.position;
    const first = (await cursor.peek(SNIFF_BYTES)).subarray(0, SNIFF_BYTES);
    return { padding, bytes: await cursor.take(bytesToSniff(first)) };
  } finally {
    await cursor.close();
  }
}

/** How much of a file `sniff` needs, given its first `SNIFF_BYTES`. */
export function bytesToSniff(first: Buffer): number {
  return lacksLineFeed(first) ? LINE_END_SNIFF_BYTES : SNIFF_BYTES;
}

/** Its first bytes show that it needs no unpacking. */
export function isPlainFile(opening: Buffer): boolean {
  const bytes = opening.subarray(0, SNIFF_BYTES);
  return bytes[0] !== 0 && !lacksLineFeed(bytes) && sniff({ bytes, padding: 0 }).kind === 'file';
}

export function sniff(start: Start): Content {
  const { bytes } = start;
  if (isTar(bytes)) return { kind: 'tar' };
  if (startsWith(bytes, [0x1f, 0x8b, 8])) return { kind: 'compressed', codec: 'gzip' };
  if (startsWith(bytes, XZ_MAGIC)) return { kind: 'compressed', codec: 'xz' };
  if (isZstd(bytes)) return { kind: 'compressed', codec: 'zstd' };
  const hex = bytes.toString('hex', 0, 10);
  if (/^504b(0304|0506|0708504b)/.test(hex)) return { kind: 'zip' };
  if (BZIP2.test(hex)) return { kind: 'compressed', codec: 'bzip2' };
  const unsupported = UNSUPPORTED.find(({ magic }) => magic.test(hex));
  if (unsupported) {
    const message = `It is ${unsupported.name} data, which is not supported. Expand it with ${unsupported.command} first.`;
    return { kind: 'unsupported', message };
  }
  if (isTarStump(bytes)) return { kind: 'stump' };
  if (markedEncoding(bytes) !== 'utf-8') return { kind: 'encoded', codec: 'utf-16' };
  if (UNMARKED_UTF16.test(bytes.toString('latin1', 0, 24))) {
    const message =
      'It looks like UTF-16 with no byte order mark, and was not read. Save it as UTF-8.';
    return { kind: 'unsupported', message };
  }
  return endsLinesInCr(bytes) ? { kind: 'encoded', codec: 'cr' } : { kind: 'file' };
}
