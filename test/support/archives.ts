// Builds archives in memory. Each builder's result can be a member of another.
import { crc32, deflateRawSync, gzipSync } from 'node:zlib';

type Content = string | Buffer;
/** A list of pairs can repeat a name. */
export type Files = Record<string, Content> | [string, Content][];

const entriesOf = (files: Files) =>
  (Array.isArray(files) ? files : Object.entries(files)).map(
    ([name, content]) => [name, Buffer.from(content)] as const,
  );

const padded = (bytes: Buffer, unit: number) =>
  Buffer.concat([bytes], Math.ceil(bytes.length / unit) * unit);

function littleEndian(width: number, ...values: number[]) {
  const bytes = Buffer.alloc(width * values.length);
  values.forEach((value, index) => bytes.writeUIntLE(value, index * width, width));
  return bytes;
}

function piecesOf(content: Content, size: number) {
  const bytes = Buffer.from(content);
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
    bytes.subarray(index * size, (index + 1) * size),
  );
}

export const gzip = (content: Content) => gzipSync(content);

/** One header and its data. `type` is tar's type flag. */
export function tarEntry(name: string, content: Content = '', type = '0'): Buffer {
  const data = Buffer.from(content);
  const header = Buffer.alloc(512);
  header.write(name, 0, 100);
  header.write('0000644', 100);
  header.write(data.length.toString(8).padStart(11, '0'), 124);
  header.write((Date.UTC(2026, 2, 10, 11) / 1000).toString(8), 136);
  header.write(`        ${type}`, 148);
  header.write('ustar  ', 257);
  const checksum = header.reduce((sum, byte) => sum + byte, 0);
  header.write(`${checksum.toString(8).padStart(6, '0')}\0`, 148);
  const longName = Buffer.byteLength(name) > 100 ? [tarEntry('@LongLink', `${name}\0`, 'L')] : [];
  return Buffer.concat([...longName, header, padded(data, 512)]);
}

export function tar(files: Files): Buffer {
  const entries = entriesOf(files).map(([name, content]) => tarEntry(name, content));
  return Buffer.concat([...entries, Buffer.alloc(1024)]);
}

export interface ZipOptions {
  /** 0 stores and 8 deflates. Any other is only claimed. */
  method?: number;
  /** Sizes follow the data, as when a server zips on the fly. */
  streamed?: boolean;
  /** Only claimed. */
  encrypted?: boolean;
}

export function zip(files: Files, options: ZipOptions = {}): Buffer {
  const { method = 8, streamed = false, encrypted = false } = options;
  const flags = 0x800 | (streamed ? 8 : 0) | Number(encrypted);
  const locals: Buffer[] = [];
  const centrals: Buffer[] = [];
  let offset = 0;
  for (const [text, content] of entriesOf(files)) {
    const name = Buffer.from(text);
    const data = method === 8 ? deflateRawSync(content) : content;
    const start = littleEndian(2, 20, flags, method, 11 << 11, (46 << 9) | (3 << 5) | 10);
    const sizes = littleEndian(4, crc32(content), data.length, content.length);
    const lengths = littleEndian(2, name.length, 0);
    const local = Buffer.concat([
      littleEndian(4, 0x04034b50),
      ...[start, streamed ? Buffer.alloc(12) : sizes, lengths, name, data],
      ...(streamed ? [littleEndian(4, 0x08074b50), sizes] : []),
    ]);
    centrals.push(littleEndian(4, 0x02014b50), littleEndian(2, 20), start, sizes, lengths);
    centrals.push(Buffer.alloc(10), littleEndian(4, offset), name);
    locals.push(local);
    offset += local.length;
  }
  const directory = Buffer.concat(centrals);
  const end = [littleEndian(4, 0x06054b50, 0), littleEndian(2, locals.length, locals.length)];
  const place = [littleEndian(4, directory.length, offset), Buffer.alloc(2)];
  return Buffer.concat([...locals, directory, ...end, ...place]);
}

/** A valid xz stream whose chunks are stored, since Node cannot compress to xz. */
export function xz(content: Content): Buffer {
  const data = Buffer.from(content);
  const checked = (bytes: Buffer) => Buffer.concat([bytes, littleEndian(4, crc32(bytes))]);
  const varint = (value: number): number[] =>
    value < 128 ? [value] : [(value & 127) | 128, ...varint(value >> 7)];
  const flags = Buffer.from([0, 1]);
  const block = Buffer.concat([
    checked(Buffer.from([2, 0, 0x21, 1, 8, 0, 0, 0])),
    ...piecesOf(data, 65_536).flatMap((piece) => [
      Buffer.from([1, (piece.length - 1) >> 8, (piece.length - 1) & 255]),
      piece,
    ]),
    Buffer.alloc(1),
  ]);
  const records = [0, 1, ...varint(block.length + 4), ...varint(data.length)];
  const index = checked(padded(Buffer.from(records), 4));
  const footer = Buffer.concat([littleEndian(4, index.length / 4 - 1), flags]);
  return Buffer.concat([
    ...[Buffer.from('fd377a585a00', 'hex'), checked(flags)],
    ...[padded(block, 4), littleEndian(4, crc32(data)), index],
    ...[littleEndian(4, crc32(footer)), footer, Buffer.from('YZ')],
  ]);
}

/** A valid zstd frame whose blocks are stored. */
export function zstd(content: Content): Buffer {
  const blocks = piecesOf(content, 65_536).flatMap((piece) => [
    littleEndian(3, piece.length << 3),
    piece,
  ]);
  return Buffer.concat([Buffer.from('28b52ffd0038', 'hex'), ...blocks, littleEndian(3, 1)]);
}
