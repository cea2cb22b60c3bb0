import type { Report } from '../codecs/codec';
import { archiveCut, type ArchiveBytes, type Member } from './archive';
import {
  CENTRAL_HEADER,
  isFolder,
  LOCAL_HEADER,
  toMember,
  parseEntry,
  tailBytes,
  type ZipEntry,
} from './zip-entry';

const DESCRIPTOR = Buffer.from('PK\x07\x08', 'latin1');
const SCAN_BYTES = 64 * 1024;

/** Walks the local headers of a zip that has no usable central directory. */
export function* salvageZip(archive: ArchiveBytes, report: Report): Generator<Member> {
  let last: string | null = null;
  let position = 0;
  for (const at of marks(archive, LOCAL_HEADER.mark, () => position)) {
    const header = archive.read(at, LOCAL_HEADER.bytes);
    if (header.length < LOCAL_HEADER.bytes) break;
    const fields = header.subarray(6);
    const start = at + header.length + tailBytes(fields);
    if (start > archive.size) break;
    const stated = parseEntry(fields, archive.read(at + header.length, tailBytes(fields)));
    const entry = stated.sizesFollow ? withDescriptor(archive, stated, start) : stated;
    const member = toMember(entry, start, archive.size);
    if (!isFolder(entry)) yield member;
    last = entry.name;
    if (member.cut) {
      return report(archiveCut('in', last), 'cut');
    }
    position = member.end;
  }
  if (archive.read(position, 32).includes(CENTRAL_HEADER.mark)) {
    report("The archive's directory is cut short or damaged. Its members were read without it.");
  } else {
    report(archiveCut('after', last), 'cut');
  }
}

/** A zip written as a stream gives each size after the data: the first that fits is the one. */
function withDescriptor(archive: ArchiveBytes, entry: ZipEntry, start: number): ZipEntry {
  for (const at of marks(archive, DESCRIPTOR, () => start)) {
    const descriptor = archive.read(at, 16);
    const storedBytes = at - start;
    if (descriptor.length === 16 && descriptor.readUInt32LE(8) === storedBytes % 2 ** 32) {
      const expandedBytes = descriptor.readUInt32LE(12);
      return { ...entry, crc32: descriptor.readUInt32LE(4), storedBytes, expandedBytes };
    }
  }
  return { ...entry, crc32: undefined, storedBytes: Infinity };
}

/** Each position of `mark` that is not before `from()`, which may move on between them. */
function* marks(archive: ArchiveBytes, mark: Buffer, from: () => number): Generator<number> {
  for (let position = from(); ; position = Math.max(from(), position + SCAN_BYTES)) {
    const bytes = archive.read(position, SCAN_BYTES + mark.length - 1);
    if (bytes.length < mark.length) return;
    let index = bytes.indexOf(mark);
    for (; index >= 0; index = bytes.indexOf(mark, Math.max(index + 1, from() - position))) {
      yield position + index;
    }
  }
}
