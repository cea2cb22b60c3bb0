import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import path from 'node:path';
import { expandTo, onDisk } from '../../artifacts';
import type { Artifact } from '../../artifacts/artifact';
import { InputError } from '../../model/errors';
import { CacheDamage } from '../../store/pack';
import type { MakeSeekable } from '../../store/raw-text';
import { isSealed, seal } from './checked-files';
import type { IndexedInput } from './manifest';
import { hasOnlyGrown, isUnchanged } from './stamp';

/**
 * Plain files are read in place. A compressed one is expanded into the cache when its text is first
 * needed, which for most files is never. `written` holds the inputs indexed just now.
 */
export function seekableArtifacts(
  folder: string,
  inputs: readonly IndexedInput[],
  written: ReadonlySet<IndexedInput>,
): MakeSeekable {
  let owners: Map<Artifact, IndexedInput> | undefined;
  const checkedSpools = new Map<string, Promise<boolean>>();
  const expansions = new Map<string, Promise<void>>();

  async function checkSource({ diskPath }: Artifact, owner: IndexedInput): Promise<void> {
    if (diskPath === owner.input.diskPath) {
      if (isUnchanged(owner.input) || hasOnlyGrown(owner.input, owner.stamp)) return;
      throw new InputError(
        `${onDisk(diskPath).toString()} was changed or removed after the run was opened. Re-index the run.`,
      );
    }
    if (!checkedSpools.has(diskPath)) {
      checkedSpools.set(diskPath, written.has(owner) ? Promise.resolve(true) : isSealed(diskPath));
    }
    if (!(await checkedSpools.get(diskPath))) throw new CacheDamage(`${diskPath} is damaged`);
  }

  async function expand(artifact: Artifact, owner: IndexedInput, file: string): Promise<void> {
    if (await isSealed(file)) return;
    await checkSource(artifact, owner);
    await expandTo(artifact, file);
    await seal(file);
  }

  function sizeInCache(file: string): number {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) throw new CacheDamage(`${file} is gone`);
    return stats.size;
  }

  return async (artifact) => {
    owners ??= new Map(inputs.flatMap((one) => one.files.map((file) => [file.artifact, one])));
    const owner = owners.get(artifact)!;
    if (artifact.codecs.length === 0) {
      await checkSource(artifact, owner);
      if (artifact.diskPath !== owner.input.diskPath) sizeInCache(artifact.diskPath);
      return artifact;
    }
    const name = createHash('sha1').update(artifact.path).digest('hex');
    const diskPath = path.join(folder, `${owner.spool}.${name}`);
    if (!expansions.has(diskPath)) {
      const expansion = expand(artifact, owner, diskPath);
      expansions.set(diskPath, expansion);
      expansion.catch(() => expansions.delete(diskPath));
    }
    await expansions.get(diskPath);
    const end = sizeInCache(diskPath);
    return { path: artifact.path, diskPath, start: 0, end, codecs: [], modified: null };
  };
}
