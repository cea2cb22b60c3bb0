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
  | { kind: 'unsupported'; name: string; command: string };

const UNSUPPORTED = [
  { name: 'bzip2', command: 'bzip2 -d', magic: /^425a683[1-9](314159265359|177245385090)/ },
  { name: '7z', command: '7z x', magic: /^377abcaf271c/ },
  { name: 'RAR', command: 'unrar x', magic: /^526172211a07/ },
  { name: 'LZ4', command: 'lz4 -d', magic: /^04224d18/ },
];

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

export function sniff(start: Start): Content {
  const { bytes } = start;
  if (isTar(bytes)) return { kind: 'tar' };
  if (startsWith(bytes, [0x1f, 0x8b, 8])) return { kind: 'compressed', codec: 'gzip' };
  if (startsWith(bytes, XZ_MAGIC)) return { kind: 'compressed', codec: 'xz' };
  if (isZstd(bytes)) return { kind: 'compressed', codec: 'zstd' };
  const hex = bytes.toString('hex', 0, 10);
  if (/^504b(0304|0506|0708504b)/.test(hex)) return { kind: 'zip' };
  const unsupported = UNSUPPORTED.find(({ magic }) => magic.test(hex));
  if (unsupported) return { kind: 'unsupported', ...unsupported };
  if (isTarStump(bytes)) return { kind: 'stump' };
  const codec = utf16Codec(start) ?? (endsLinesInCr(bytes) && 'cr');
  return codec ? { kind: 'encoded', codec } : { kind: 'file' };
}

function utf16Codec({ bytes, padding }: Start): Codec | null {
  if (startsWith(bytes, [0xff, 0xfe])) return 'utf-16le';
  if (startsWith(bytes, [0xfe, 0xff])) return 'utf-16be';
  const units = bytes.length >> 1;
  if (units < 2 || !bytes.includes(0)) return null;
  let ascii = 0;
  for (let index = 0; index < units * 2; index += 2) {
    const unit = bytes.readUInt16LE(index);
    if ((unit >= 32 && unit < 127) || [9, 10, 13, 27].includes(unit)) ascii++;
  }
  if (ascii < units * 0.7) return null;
  // Both orders alternate a character and a NUL. Only where the first one lies tells them apart.
  return padding % 2 === 0 ? 'utf-16le' : 'utf-16be';
}
