import type { Report } from '../codecs/codec';
import type { ArchiveBytes, Member } from './archive';
import {
  CENTRAL_HEADER,
  isFolder,
  LOCAL_HEADER,
  toMember,
  parseEntry,
  readUInt64,
  tailBytes,
  type ZipEntry,
} from './zip-entry';
import { salvageZip } from './zip-salvage';

const END = { mark: Buffer.from('PK\x05\x06', 'latin1'), bytes: 22, longestComment: 0xffff };
const ZIP64_LOCATOR = { signature: 0x07064b50, bytes: 20 };
const ZIP64_END_BYTES = 56;
const FILE_TYPE = { mask: 0xf000, link: 0xa000 };
const OVERLAP = 'Its members overlap, as those of a zip bomb do. The rest were not read.';

interface Directory {
  start: number;
  end: number;
}

/** Reads by the central directory at the end, or without it if it is cut off or damaged. */
export async function* readZip(archive: ArchiveBytes, report: Report): AsyncIterable<Member> {
  await archive.reach(Infinity);
  const directory = findDirectory(archive);
  if (!directory || !isIntact(archive, directory)) return yield* salvageZip(archive, report);
  let claimed = 0;
  for (const entry of listEntries(archive, directory)) {
    if (!entry || entry.isLink || isFolder(entry)) continue;
    const header = archive.read(entry.offset, LOCAL_HEADER.bytes);
    if (header.length === LOCAL_HEADER.bytes && header.subarray(0, 4).equals(LOCAL_HEADER.mark)) {
      const start = entry.offset + LOCAL_HEADER.bytes + tailBytes(header.subarray(6));
      const member = toMember(entry, Math.min(start, archive.size), archive.size);
      claimed += member.end - member.start;
      // One damaged size can claim the whole archive once more.
      if (claimed > 2 * archive.size) return report(OVERLAP);
      yield member;
    } else {
      const refusal = 'Its header in the zip is damaged, so it was not read.';
      yield { name: entry.name, start: 0, end: 0, modified: null, refusal };
    }
  }
}

function findDirectory(archive: ArchiveBytes): Directory | null {
  const tailStart = Math.max(0, archive.size - END.bytes - END.longestComment);
  const tail = archive.read(tailStart, archive.size - tailStart);
  const at = tail.length < END.bytes ? -1 : tail.lastIndexOf(END.mark, tail.length - END.bytes);
  if (at < 0) return null;
  let end = tailStart + at;
  let size = tail.readUInt32LE(at + 12);
  let start = tail.readUInt32LE(at + 16);
  const locator = at - ZIP64_LOCATOR.bytes;
  if (locator >= 0 && tail.readUInt32LE(locator) === ZIP64_LOCATOR.signature) {
    end = readUInt64(tail, locator + 8);
    const record = archive.read(end, ZIP64_END_BYTES);
    if (record.length < ZIP64_END_BYTES) return null;
    size = readUInt64(record, 40);
    start = readUInt64(record, 48);
  }
  // If they disagree, this is the end of a zip stored inside a cut one.
  return start + size === end ? { start, end } : null;
}

function isIntact(archive: ArchiveBytes, directory: Directory): boolean {
  for (const entry of listEntries(archive, directory)) if (!entry) return false;
  return true;
}

/** Ends with null if the directory is damaged. */
function* listEntries(
  archive: ArchiveBytes,
  { start, end }: Directory,
): Generator<(ZipEntry & { isLink: boolean }) | null> {
  for (let position = start; position !== end;) {
    const header = archive.read(position, Math.min(CENTRAL_HEADER.bytes, end - position));
    if (header.length < CENTRAL_HEADER.bytes) return yield null;
    if (!header.subarray(0, 4).equals(CENTRAL_HEADER.mark)) return yield null;
    const fields = header.subarray(8);
    const tail = archive.read(position + header.length, tailBytes(fields));
    const isLink = (header.readUInt16LE(40) & FILE_TYPE.mask) === FILE_TYPE.link;
    yield { ...parseEntry(fields, tail, header.readUInt32LE(42)), isLink };
    position += header.length + tailBytes(fields) + header.readUInt16LE(32);
  }
}
