import { createHash } from 'node:crypto';
import { listInputs } from '../artifacts';
import type { RunIndex } from '../indexing';
import { isCachePath } from '../indexing/cache/run-folder';
import { hasOnlyGrown, isSameFile } from '../indexing/cache/stamp';
import type { Freshness } from '../model/run';

type Indexed = RunIndex['inputs'];

export function fingerprintInputs(indexed: Indexed): string {
  const stamps = indexed.map(({ input, stamp }) =>
    JSON.stringify([input.path, input.size, input.identity, stamp]),
  );
  return createHash('sha1').update(stamps.sort().join()).digest('hex');
}

export async function changeOnDisk(
  runPath: string,
  indexed: Indexed,
): Promise<Freshness['change']> {
  const listing = await listInputs(runPath).catch(() => null);
  if (!listing) return 'gone';
  const inputs = listing.inputs.filter(({ path }) => !isCachePath(path));
  const now = new Map(inputs.map((input) => [input.path, input]));
  let hasGrown = now.size > indexed.length;
  for (const { input, stamp } of indexed) {
    const current = now.get(input.path);
    // A file that could not be opened has no stamp, and no line that could be wrong.
    if (stamp === null || (current && isSameFile(input, current))) continue;
    if (!current || !hasOnlyGrown(input, stamp)) return 'replaced';
    hasGrown = true;
  }
  return hasGrown ? 'grown' : 'none';
}
