import { formatCount } from '../../model/text';
import { countLeadingNuls } from '../bytes';
import type { Report } from '../codecs/codec';
import { decodeName } from '../names';
import { archiveCut, describePlace, type ArchiveBytes, type Member } from './archive';

const BLOCK = 512;
const SCAN_BYTES = 128 * BLOCK;
const MAX_EXTENSION_BYTES = 1 << 20;
const FILE_TYPES = '\u000007S';
/** Links, devices, folders and pipes have no data, whatever size they state. */
const DATALESS_TYPES = '123456';
const SPARSE = 'It is stored as a sparse file, which is not supported. Extract it with tar first.';

/** What a pax or GNU header says of the member after it. */
interface Overrides {
  name?: string;
  size?: number;
  sparse?: boolean;
}

/** The oldest tar format has no magic, and a damaged header fails its checksum. */
export function isTar(start: Buffer): boolean {
  return /^ustar(\0| {2}\0)/.test(start.toString('latin1', 257, 265)) || isTarHeader(start);
}

/** Less than one header: a name padded with NULs, and perhaps the digits that follow it. */
export function isTarStump(start: Buffer): boolean {
  return start.length < BLOCK && /^[!-~]+\0{8}[\0 0-7]*$/.test(start.toString('latin1', 0, 148));
}

function isTarHeader(block: Buffer): boolean {
  if (block.length < BLOCK) return false;
  const stated = numberAt(block, 148, 8);
  if (!(stated > 0)) return false;
  let sum = 8 * 32;
  for (let index = 0; index < 148; index++) sum += block[index]!;
  for (let index = 156; index < BLOCK; index++) sum += block[index]!;
  return sum === stated && block.includes(0);
}

export async function* readTar(archive: ArchiveBytes, report: Report): AsyncIterable<Member> {
  let overrides: Overrides = {};
  let last: string | null = null;
  for (let position = 0; ;) {
    if (archive.size < position + BLOCK) await archive.reach(position + BLOCK);
    const header = archive.read(position, BLOCK);
    const statedSize = isTarHeader(header) ? numberAt(header, 124, 12) : NaN;
    if (Number.isNaN(statedSize)) {
      if (header.length === 0 || (header.length < BLOCK && header[0] !== 0)) {
        return report(archiveCut('after', last), 'cut');
      }
      const gap = await skipToHeader(archive, position);
      const isEndMark = countLeadingNuls(header) === header.length;
      if (!gap.blank && (gap.found || !isEndMark)) {
        report(
          `The archive is damaged ${describePlace('after', last)}: ${formatCount(gap.end - position)} bytes were skipped.`,
        );
      }
      if (!gap.found) return;
      position = gap.end;
      overrides = {};
      continue;
    }

    const type = String.fromCharCode(header[156]!);
    const isExtension = 'xXLKg'.includes(type);
    const dataBytes = isExtension ? statedSize : (overrides.size ?? statedSize);
    const size = DATALESS_TYPES.includes(type) ? 0 : dataBytes;
    const start = position + BLOCK;
    position = start + Math.ceil(size / BLOCK) * BLOCK;
    if (archive.size < start + size) await archive.reach(start + size);
    if (isExtension) {
      const data = archive.read(start, Math.min(size, MAX_EXTENSION_BYTES));
      if (type === 'L') overrides.name = textAt(data, 0, data.length);
      else if (type === 'x' || type === 'X') overrides = { ...overrides, ...parsePax(data) };
      continue;
    }

    const name = overrides.name ?? readName(header);
    const end = Math.min(start + size, archive.size);
    const cut = end < start + size;
    if (FILE_TYPES.includes(type) && !name.endsWith('/')) {
      const modified = numberAt(header, 136, 12) * 1000 || null;
      const member: Member = { name, start, end, modified, cut };
      yield type === 'S' || overrides.sparse ? { ...member, refusal: SPARSE } : member;
    }
    last = name;
    if (cut) return report(archiveCut('in', last), 'cut');
    overrides = {};
  }
}

/** Passes the end mark of one of several concatenated archives, or a damaged stretch. */
async function skipToHeader(
  archive: ArchiveBytes,
  from: number,
): Promise<{ end: number; found: boolean; blank: boolean }> {
  let blank = true;
  for (let position = from; ; position += SCAN_BYTES) {
    await archive.reach(position + SCAN_BYTES);
    const bytes = archive.read(position, SCAN_BYTES);
    for (let at = countLeadingNuls(bytes) & -BLOCK; at < bytes.length; at += BLOCK) {
      const block = bytes.subarray(at, at + BLOCK);
      if (position + at > from && isTarHeader(block)) {
        return { end: position + at, found: true, blank };
      }
      blank &&= countLeadingNuls(block) === block.length;
    }
    if (bytes.length < SCAN_BYTES) return { end: position + bytes.length, found: false, blank };
  }
}

function readName(header: Buffer): string {
  const name = textAt(header, 0, 100);
  // GNU tar keeps other fields where POSIX has the prefix.
  const isPosix = header.toString('latin1', 257, 263) === 'ustar\0';
  const prefix = isPosix ? textAt(header, 345, 155) : '';
  return prefix ? `${prefix}/${name}` : name;
}

/** Records of the form `LENGTH key=value\n`. */
function parsePax(data: Buffer): Overrides {
  const overrides: Overrides = {};
  for (let at = 0; at < data.length;) {
    const length = parseInt(data.toString('latin1', at, at + 12), 10);
    if (!(length > 0)) break;
    const [, key, value = ''] =
      /^\d+ ([^=]+)=(.*)\n$/s.exec(decodeName(data.subarray(at, at + length))) ?? [];
    if (key === 'path') overrides.name ??= value;
    else if (key === 'GNU.sparse.name') overrides.name = value;
    else if (key === 'size' && /^\d{1,15}$/.test(value)) overrides.size = Number(value);
    if (key?.startsWith('GNU.sparse.')) overrides.sparse = true;
    at += length;
  }
  return overrides;
}

function textAt(bytes: Buffer, start: number, length: number): string {
  const nul = bytes.indexOf(0, start);
  return decodeName(bytes.subarray(start, Math.min(start + length, nul < 0 ? Infinity : nul)));
}

/** Octal digits, or base 256 for what they cannot hold. NaN for anything else. */
function numberAt(header: Buffer, start: number, length: number): number {
  if (header[start] === 0x80) return header.readUIntBE(start + length - 6, 6);
  let value = 0;
  for (let index = start; index < start + length; index++) {
    const byte = header[index]!;
    if (byte >= 48 && byte < 56) value = value * 8 + byte - 48;
    else if (byte === 0 || (byte === 32 && value > 0)) break;
    else if (byte !== 32) return NaN;
  }
  return value;
}
