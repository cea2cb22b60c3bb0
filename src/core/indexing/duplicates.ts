import { createHash } from 'node:crypto';
import { readChunks } from '../artifacts';
import { groupBy } from '../model/collections';
import type { FileLayout } from '../store/layout';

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
    const originals = new Map<string, string>();
    for (const file of group.sort(bestFirst)) {
      const digests = await digestsAt(file, sizes, signal);
      const original = originals.get(digests.at(-1) ?? '');
      if (original !== undefined) duplicates.set(file.artifact.path, original);
      else for (const d of digests) if (!originals.has(d)) originals.set(d, file.artifact.path);
    }
  }
  return duplicates;
}

function sizeOf(file: FileLayout): number {
  return file.parts.at(-1)?.bytes ?? 0;
}

/** The longest; then one whose path tells its node; then the least packed. */
function bestFirst(a: FileLayout, b: FileLayout): number {
  const hasNode = (file: FileLayout): number => Number(file.parts[0]?.node != null);
  const depth = ({ artifact }: FileLayout): number =>
    artifact.path.split('!').length + artifact.codecs.length;
  return sizeOf(b) - sizeOf(a) || hasNode(b) - hasNode(a) || depth(a) - depth(b);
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
