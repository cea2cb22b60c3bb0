import { createHash, randomUUID } from 'node:crypto';
import { lstat, readdir, rm, utimes, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { sum } from '../../model/collections';
import { CacheWriteError, makePrivateFolder } from '../../artifacts';

export const DEFAULT_CACHE_LIMIT_BYTES = 10_240 * 2 ** 20;

/** Only folders named like this are ever removed, whatever else shares the cache's folder. */
const RUN_FOLDER = /^inquest-run-[0-9a-f]{20}$/;
const SPARES = 'spares';
const LEASE = /^lease-(\d+)-/;

export function defaultCacheDir(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (process.platform === 'win32' && LOCALAPPDATA) return path.join(LOCALAPPDATA, 'inquest');
  if (process.platform === 'darwin') return path.join(homedir(), 'Library', 'Caches', 'inquest');
  return path.join(XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'inquest');
}

export function isCachePath(relativePath: string): boolean {
  return (
    relativePath.includes('inquest-run-') &&
    relativePath.split('/').some((name) => RUN_FOLDER.test(name))
  );
}

/**
 * A run's folder in the cache. Windows share it without locks: each writes files of its own and
 * holds a lease, and nothing is removed while another's lease is alive.
 */
export class RunFolder {
  readonly path: string;
  private readonly lease = `lease-${process.pid}-${randomUUID()}`;

  constructor(
    private readonly cacheDir: string,
    runPath: string,
  ) {
    this.path = path.resolve(cacheDir, folderName(runPath));
  }

  async acquire(): Promise<void> {
    try {
      makePrivateFolder(this.path);
      await writeFile(path.join(this.path, this.lease), '', { mode: 0o600 });
      await utimes(this.path, new Date(), new Date());
    } catch (error) {
      throw CacheWriteError.from(this.cacheDir, error);
    }
  }

  async release(): Promise<void> {
    await rm(path.join(this.path, this.lease), { force: true }).catch(() => undefined);
  }

  /** Tells the files that are there now from those that come later. */
  async heldNow(): Promise<(name: string) => boolean> {
    const names = new Set(await namesIn(this.path));
    return (name) => names.has(name);
  }

  /** Call it after writing an index: another that is here may be writing one too. */
  async noteCompany(): Promise<void> {
    const names = await namesIn(this.path);
    if (!names.some((name) => name !== this.lease && isLiveLease(name))) return;
    await writeFile(path.join(this.path, SPARES), '', { mode: 0o600 }).catch(() => undefined);
  }

  async mayHoldSpares(): Promise<boolean> {
    const names = await namesIn(this.path);
    return names.includes(SPARES) && !names.some(isLiveLease);
  }

  /** Removes what earlier or interrupted indexing left. */
  async sweep(isNeeded: (name: string) => boolean): Promise<void> {
    const names = (await namesIn(this.path)).filter((name) => name !== this.lease);
    if (names.some(isLiveLease)) return;
    await Promise.all(
      names.filter((n) => !isNeeded(n)).map((n) => remove(path.join(this.path, n))),
    );
  }
}

/** Evicts the runs opened longest ago until the cache fits. Open runs stay. */
export async function enforceLimit(cacheDir: string, limitBytes: number): Promise<void> {
  const runs = await listRuns(cacheDir);
  let total = sum(runs.map((run) => run.bytes));
  for (const run of runs.sort((a, b) => a.used - b.used)) {
    if (total <= limitBytes) return;
    if (await removeUnlessOpen(run.folder)) total -= run.bytes;
  }
}

/** Removes every index that is not in use, and says how much that was. */
export async function clearCache(
  cacheDir: string,
  { keep = [] }: { keep?: readonly string[] } = {},
): Promise<{ runs: number; bytes: number }> {
  const kept = new Set(keep.map((runPath) => folderName(path.resolve(runPath))));
  const freed = { runs: 0, bytes: 0 };
  for (const { folder, bytes } of await listRuns(cacheDir)) {
    if (kept.has(path.basename(folder)) || !(await removeUnlessOpen(folder))) continue;
    freed.runs++;
    freed.bytes += bytes;
  }
  return freed;
}

function folderName(runPath: string): string {
  return `inquest-run-${createHash('sha1').update(runPath).digest('hex').slice(0, 20)}`;
}

async function listRuns(
  cacheDir: string,
): Promise<{ folder: string; bytes: number; used: number }[]> {
  const names = (await namesIn(cacheDir)).filter((name) => RUN_FOLDER.test(name));
  return Promise.all(
    names.map(async (name) => {
      const folder = path.join(cacheDir, name);
      const stats = await lstat(folder).catch(() => null);
      return { folder, bytes: await measureSize(folder), used: stats?.mtimeMs ?? 0 };
    }),
  );
}

async function measureSize(entry: string): Promise<number> {
  const stats = await lstat(entry).catch(() => null);
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  return sum(
    await Promise.all((await namesIn(entry)).map((n) => measureSize(path.join(entry, n)))),
  );
}

async function removeUnlessOpen(folder: string): Promise<boolean> {
  return !(await namesIn(folder)).some(isLiveLease) && remove(folder);
}

function remove(entry: string): Promise<boolean> {
  return rm(entry, { recursive: true, force: true }).then(
    () => true,
    () => false,
  );
}

function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}

function isLiveLease(name: string): boolean {
  const pid = Number(LEASE.exec(name)?.[1]);
  try {
    // Signal 0 only asks whether the process exists.
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}
