import { valueAt } from '../../core/model/collections';

/** A list of run paths as it is kept in the editor's storage. */
interface StoredPaths {
  version: 1;
  runs: { path: string }[];
}

export function storePaths(paths: readonly string[]): StoredPaths {
  return { version: 1, runs: paths.map((path) => ({ path })) };
}

/** Keeps whatever entries it understands, whichever version wrote them. */
export function readPaths(stored: unknown): string[] {
  const runs = valueAt(stored, 'runs');
  if (!Array.isArray(runs)) return [];
  const paths = runs.map((run) => valueAt(run, 'path'));
  return [...new Set(paths.filter((path) => typeof path === 'string' && path !== ''))] as string[];
}
