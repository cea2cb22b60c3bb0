import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { readLineBlocks } from '../artifacts';
import { groupBy } from '../model/collections';
import type { TextField } from '../model/records';
import type { FileLayout } from '../store/layout';

/** Two writers may log the same few lines in the same second, but not this much. */
const COINCIDENCE_BYTES = 16 << 10;
const WRITER_FIELDS: readonly TextField[] = ['node', 'namespace', 'pod', 'container', 'unit'];
/** Keeps the work linear among thousands of files that are nearly alike. */
const MOST_COMPARED = 16;
const [LF, CR] = [0x0a, 0x0d];

/** The content of one or more files, less carriage returns and the last line end. */
interface Text {
  size: number;
  digest: string;
  files: FileLayout[];
  /** A longer text that begins with it. */
  within?: Text;
}

/** Texts by where their last line starts, then by the checksum of what comes before it. */
type Endings = Map<number, Map<number, Text[]>>;

/**
 * Finds files whose whole content is in another: an archive beside its unpacked copy, or one log
 * collected twice, the second time longer. Returns the original of each copy.
 */
export async function findDuplicates(
  files: readonly FileLayout[],
  signal?: AbortSignal,
): Promise<Map<string, string>> {
  const duplicates = new Map<string, string>();
  const candidates = files.filter((file) => file.lead !== '');
  for (const group of groupBy(candidates, (file) => file.lead).values()) {
    const size = textSize(group[0]!);
    if (group.every((file) => file === group[0] || (isTerse(file) && textSize(file) === size)))
      continue;
    const texts = new Map<string, Text>();
    const endings: Endings = new Map();
    for (const file of group.sort((a, b) => textSize(a) - textSize(b))) {
      await readText(file, texts, endings, signal);
    }
    for (const [copy, original] of findOriginals([...texts.values()])) {
      duplicates.set(copy.artifact.path, original.artifact.path);
    }
  }
  return duplicates;
}

export function withoutReturns(bytes: Buffer): Buffer {
  if (!bytes.includes(CR)) return bytes;
  return Buffer.from(bytes.toString('latin1').replaceAll('\r', ''), 'latin1');
}

/** Reads a file once, and on the way meets the end of each shorter text that it begins with. */
async function readText(
  file: FileLayout,
  texts: Map<string, Text>,
  endings: Endings,
  signal?: AbortSignal,
): Promise<void> {
  const hash = createHash('sha1');
  const begunWith: Text[] = [];
  let [offset, crc, size, lastLine, lastCrc, digest] = [0, 0, 0, 0, 0, ''];
  for await (const block of readLineBlocks(file.artifact, { signal, onProblem: () => undefined })) {
    const bytes = withoutReturns(block.bytes);
    const digestTo = (end: number): string =>
      hash.copy().update(bytes.subarray(0, end)).digest('base64');
    let summed = 0;
    for (let start = 0, end; start < bytes.length; start = end + 1) {
      end = bytes.indexOf(LF, start);
      if (end < 0) end = bytes.length;
      const known = endings.get(offset + start);
      const isLast = end >= bytes.length - 1;
      if (!known && !isLast) continue;
      if (start > summed) crc = crc32(bytes.subarray(summed, (summed = start)), crc);
      for (const text of known?.get(crc) ?? []) {
        const fits = !text.within && text.size <= offset + end;
        if (fits && digestTo(text.size - offset) === text.digest) begunWith.push(text);
      }
      if (isLast)
        [lastLine, lastCrc, size, digest] = [offset + start, crc, offset + end, digestTo(end)];
    }
    if (bytes.length > summed) crc = crc32(bytes.subarray(summed), crc);
    hash.update(bytes);
    offset += bytes.length;
  }
  let own = texts.get(digest);
  if (!own) {
    texts.set(digest, (own = { size, digest, files: [] }));
    if (!endings.has(lastLine)) endings.set(lastLine, new Map());
    const alike = endings.get(lastLine)!.get(lastCrc) ?? [];
    endings.get(lastLine)!.set(lastCrc, [own, ...alike.slice(0, MOST_COMPARED)]);
  }
  own.files.push(file);
  for (const text of begunWith) if (text !== own) text.within = own;
}

function findOriginals(texts: Text[]): Map<FileLayout, FileLayout> {
  const copies = new Map<FileLayout, FileLayout>();
  const originals = new Map<Text, FileLayout[]>();
  for (const text of texts.sort((a, b) => b.size - a.size)) {
    const known = [...(originals.get(text.within!) ?? [])];
    for (const own of groupBy(text.files.sort(bestFirst), listWriters).values()) {
      const candidates = [...known];
      for (const file of own) {
        const original = candidates.find((other) => mayBeCopy(file, other));
        if (original) copies.set(file, original);
        else if (file === own[0]) candidates.unshift(file);
      }
      if (!copies.has(own[0]!) && known.length < MOST_COMPARED) known.push(own[0]!);
    }
    originals.set(text, known);
  }
  return copies;
}

/** A few lines with no times, such as a container prints at each of its starts. */
function isTerse(file: FileLayout): boolean {
  const { segments, documents } = file.parts[0]!;
  const isUntimed = segments.every((segment) => segment.clocks.length === 0);
  return isUntimed && Object.keys(documents).length === 0 && textSize(file) <= COINCIDENCE_BYTES;
}

function listWriters(file: FileLayout): string {
  return WRITER_FIELDS.map((field) => findWriter(file, field)).join('\n');
}

function textSize(file: FileLayout): number {
  return file.parts.at(-1)?.bytes ?? 0;
}

/** Their lines are the same, so a field that differs came from their paths. */
function mayBeCopy(file: FileLayout, original: FileLayout): boolean {
  if (textSize(file) > COINCIDENCE_BYTES) return true;
  // Only other line ends show that such a file was saved again.
  const { lineCount } = file.parts[0]!;
  if (isTerse(file) && Math.abs(textSize(file) - textSize(original)) !== lineCount) return false;
  return WRITER_FIELDS.every((field) => {
    const [own, other] = [findWriter(file, field), findWriter(original, field)];
    // A host goes by its short name or its full one.
    return !own || !other || `${own}.`.startsWith(`${other}.`) || other.startsWith(`${own}.`);
  });
}

function findWriter(file: FileLayout, field: TextField): string | undefined {
  const segment = file.parts[0]?.segments[0];
  // Audit lines have ids of their own, so they are never alike by chance.
  const value = segment?.source === 'audit' ? undefined : segment?.text[field];
  return typeof value === 'string' ? value : undefined;
}

/** The one whose path tells most of who wrote it; then the least packed. */
function bestFirst(a: FileLayout, b: FileLayout): number {
  const told = (file: FileLayout): number =>
    Object.keys(file.parts[0]?.segments[0]?.text ?? {}).length;
  const depth = ({ artifact }: FileLayout): number =>
    artifact.path.split('!').length + artifact.codecs.length;
  return told(b) - told(a) || depth(a) - depth(b) || textSize(a) - textSize(b);
}
