import { createHash } from 'node:crypto';
import { readChunks } from '../artifacts';
import { groupBy } from '../model/collections';
import type { TextField } from '../model/records';
import type { FileLayout } from '../store/layout';

/** Two writers may log the same few lines in the same second, but not this much. */
const COINCIDENCE_BYTES = 16 << 10;
const WRITER_FIELDS: readonly TextField[] = ['node', 'namespace', 'pod', 'container', 'unit'];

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
    if (group.length < 2) continue;
    const sizes = [...new Set(group.map(sizeOf))].sort((a, b) => a - b);
    const originals = new Map<string, FileLayout[]>();
    for (const file of group.sort(bestFirst)) {
      const digests = await digestsAt(file, sizes, signal);
      const original = originals.get(digests.at(-1)!)?.find((other) => mayBeCopy(file, other));
      if (original) {
        duplicates.set(file.artifact.path, original.artifact.path);
        continue;
      }
      for (const digest of new Set(digests)) {
        if (originals.has(digest)) originals.get(digest)!.push(file);
        else originals.set(digest, [file]);
      }
    }
  }
  return duplicates;
}

function sizeOf(file: FileLayout): number {
  return file.parts.at(-1)?.bytes ?? 0;
}

/** Their lines are the same, so a field that differs came from their paths. */
function mayBeCopy(file: FileLayout, original: FileLayout): boolean {
  if (sizeOf(file) > COINCIDENCE_BYTES) return true;
  return WRITER_FIELDS.every((field) => {
    const [own, other] = [writerOf(file, field), writerOf(original, field)];
    // A host goes by its short name or its full one.
    return !own || !other || `${own}.`.startsWith(`${other}.`) || other.startsWith(`${own}.`);
  });
}

function writerOf(file: FileLayout, field: TextField): string | undefined {
  const segment = file.parts[0]?.segments[0];
  // Audit lines have ids of their own, so they are never alike by chance.
  const value = segment?.source === 'audit' ? undefined : segment?.text[field];
  return typeof value === 'string' ? value : undefined;
}

/** The longest; then the one whose path tells most of who wrote it; then the least packed. */
function bestFirst(a: FileLayout, b: FileLayout): number {
  const told = (file: FileLayout): number =>
    Object.keys(file.parts[0]?.segments[0]?.text ?? {}).length;
  const depth = ({ artifact }: FileLayout): number =>
    artifact.path.split('!').length + artifact.codecs.length;
  return sizeOf(b) - sizeOf(a) || told(b) - told(a) || depth(a) - depth(b);
}

/** A digest of the file's first so many bytes, for each of `sizes` that it reaches. */
async function digestsAt(
  file: FileLayout,
  sizes: readonly number[],
  signal?: AbortSignal,
): Promise<string[]> {
  const hash = createHash('sha1');
  const digests: string[] = [];
  const blocks = readChunks(file.artifact, { signal, onProblem: () => undefined });
  for await (const { bytes, offset } of blocks) {
    let hashed = 0;
    while ((sizes[digests.length] ?? Infinity) <= offset + bytes.length) {
      const end = Math.max(hashed, sizes[digests.length]! - offset);
      digests.push(hash.update(bytes.subarray(hashed, end)).copy().digest('base64'));
      hashed = end;
    }
    hash.update(bytes.subarray(hashed));
  }
  return [...digests, hash.digest('base64')];
}
