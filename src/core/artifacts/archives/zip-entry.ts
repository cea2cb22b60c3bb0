import type { Codec } from '../artifact';
import { decodeName } from '../names';
import type { Member } from './archive';

export const LOCAL_HEADER = { mark: Buffer.from('PK\x03\x04', 'latin1'), bytes: 30 };
export const CENTRAL_HEADER = { mark: Buffer.from('PK\x01\x02', 'latin1'), bytes: 46 };

const FLAG = { encrypted: 1, sizesFollow: 8 };
const EXTRA = { zip64: 1, unixTime: 0x5455 };
const IN_ZIP64 = 0xffffffff;
const STORED = 0;
const BEST_RATIO = 1032;
const CODECS: Record<number, Codec> = { 8: 'deflate', 12: 'bzip2', 93: 'zstd', 95: 'xz' };
const METHOD_NAMES: Record<number, string> = { 9: 'Deflate64', 14: 'LZMA' };

/** What a local or a central header says. */
export interface ZipEntry {
  name: string;
  method: number;
  encrypted: boolean;
  /** A local header written before the sizes and checksum were known. */
  sizesFollow: boolean;
  crc32: number | undefined;
  storedBytes: number;
  expandedBytes: number;
  /** Of the local header. Only a central header has it. */
  offset: number;
  modified: number | null;
}

/** `fields` begins at the flags, from where both headers agree. `tail` is the name and extras. */
export function parseEntry(fields: Buffer, tail: Buffer, offset = 0): ZipEntry {
  const flags = fields.readUInt16LE(0);
  const name = tail.subarray(0, fields.readUInt16LE(20));
  const entry: ZipEntry = {
    name: decodeName(name),
    method: fields.readUInt16LE(2),
    encrypted: (flags & FLAG.encrypted) !== 0,
    sizesFollow: (flags & FLAG.sizesFollow) !== 0,
    crc32: fields.readUInt32LE(8),
    storedBytes: fields.readUInt32LE(12),
    expandedBytes: fields.readUInt32LE(16),
    offset,
    modified: dosTime(fields.readUInt16LE(6), fields.readUInt16LE(4)),
  };
  for (let at = name.length; at + 4 <= tail.length; at += 4 + tail.readUInt16LE(at + 2)) {
    const data = tail.subarray(at + 4, at + 4 + tail.readUInt16LE(at + 2));
    const id = tail.readUInt16LE(at);
    if (id === EXTRA.zip64) applyZip64(entry, data);
    if (id === EXTRA.unixTime && data.length >= 5) entry.modified = data.readUInt32LE(1) * 1000;
  }
  return entry;
}

/** The length of the name and extras that follow a header. */
export function tailBytes(fields: Buffer): number {
  return fields.readUInt16LE(20) + fields.readUInt16LE(22);
}

export function readUInt64(bytes: Buffer, at: number): number {
  return bytes.readUIntLE(at, 6);
}

function applyZip64(entry: ZipEntry, data: Buffer): void {
  let at = 0;
  for (const field of ['expandedBytes', 'storedBytes', 'offset'] as const) {
    if (entry[field] !== IN_ZIP64 || at + 8 > data.length) continue;
    entry[field] = readUInt64(data, at);
    at += 8;
  }
}

/** It has no zone, so it is only good to a day. Writers that know no time give 1980. */
function dosTime(date: number, time: number): number | null {
  if (date >> 9 === 0) return null;
  const day = Date.UTC(1980 + (date >> 9), ((date >> 5) & 15) - 1, date & 31);
  return day + ((time >> 11) * 3600 + ((time >> 5) & 63) * 60 + (time & 31) * 2) * 1000;
}

export function isFolder(entry: ZipEntry): boolean {
  return /[\\/]$/.test(entry.name);
}

export function toMember(entry: ZipEntry, start: number, archiveSize: number): Member {
  const end = Math.min(start + entry.storedBytes, archiveSize);
  const cut = end < start + entry.storedBytes;
  const member: Member = { name: entry.name, start, end, modified: entry.modified, cut };
  const codec = CODECS[entry.method];
  if (entry.encrypted) {
    return { ...member, refusal: 'It is encrypted. Extract the zip with its password first.' };
  }
  if (!codec && entry.method !== STORED) {
    const method = METHOD_NAMES[entry.method] ?? `method ${entry.method}`;
    const refusal = `It is compressed with ${method}, which is not supported. Extract the zip first.`;
    return { ...member, refusal };
  }
  if (codec && end > start) member.codec = codec;
  // A size that no data could reach is damage, and must not pass for a bomb.
  if (codec) member.expandedBytes = Math.min(entry.expandedBytes, (end - start) * BEST_RATIO);
  // The other codecs carry checksums of their own.
  if (!cut && entry.crc32 !== undefined && (!codec || codec === 'deflate')) {
    member.crc32 = entry.crc32;
  }
  return member;
}
