import path from 'node:path';
import type { FileAccess } from './files';

/** A machine's files as systemd would see them, by installed path. */
export interface UnitTree {
  list(folder: string): string[];
  open(installedPath: string): TreeFile | undefined;
  /** The path with its symbolic links followed. */
  resolve(installedPath: string): string;
}

export interface TreeFile {
  /** Where it is installed. */
  path: string;
  /** Where it can be opened; null for a file that a profile brings, or a link to /dev/null. */
  file: string | null;
  text: string;
}

const MAX_LINKS = 32;

/**
 * A copy of a machine's file system. Links never lead out of it: `/` is `root`. It remembers
 * folders and links, so make a new one when files change.
 */
export function rootTree(root: string, files: FileAccess): UnitTree {
  const onDisk = (installedPath: string): string => path.join(root, installedPath);
  const resolved = new Map([['/', '/']]);

  function resolve(installedPath: string, links = 0): string {
    const known = resolved.get(installedPath);
    if (known) return known;
    const folder = resolve(path.posix.dirname(installedPath), links);
    const direct = path.posix.join(folder, path.posix.basename(installedPath));
    const target = links < MAX_LINKS ? files.readLink(onDisk(direct)) : undefined;
    const result = target ? resolve(path.posix.resolve(folder, target), links + 1) : direct;
    resolved.set(installedPath, result);
    return result;
  }

  const listed = new Map<string, string[]>();
  return {
    resolve: (installedPath) => resolve(installedPath),
    list(folder) {
      const names = listed.get(folder) ?? files.list(onDisk(resolve(folder)));
      listed.set(folder, names);
      return names;
    },
    open(installedPath) {
      const target = resolve(installedPath);
      if (target === '/dev/null') return { path: installedPath, file: null, text: '' };
      const file = onDisk(target);
      const text = files.readLink(file) ? undefined : files.read(file);
      return text === undefined ? undefined : { path: installedPath, file, text };
    },
  };
}

/** A source folder, as if its content were installed in `mountPoint`. */
export function mountedTree(
  folder: string,
  mountPoint: string,
  files: FileAccess,
  leaveOut: ReadonlySet<string>,
): UnitTree {
  const onDisk = (installedPath: string): string | undefined =>
    `${installedPath}/`.startsWith(`${mountPoint}/`)
      ? path.join(folder, installedPath.slice(mountPoint.length))
      : undefined;
  return {
    resolve: (installedPath) => installedPath,
    list(installedFolder) {
      const source = onDisk(installedFolder);
      return source ? files.list(source) : [];
    },
    open(installedPath) {
      const file = onDisk(installedPath);
      if (!file || leaveOut.has(file)) return undefined;
      const text = files.read(file);
      return text === undefined ? undefined : { path: installedPath, file, text };
    },
  };
}

/** Single files, each read only when it is opened. */
export function listedTree(
  paths: readonly string[],
  read: (installedPath: string) => { file: string | null; text: string | undefined },
): UnitTree {
  return {
    resolve: (installedPath) => installedPath,
    list: (folder) =>
      paths
        .filter((each) => each.startsWith(`${folder}/`))
        .map((each) => each.slice(folder.length + 1).replace(/\/.*/, '')),
    open(installedPath) {
      if (!paths.includes(installedPath)) return undefined;
      const { file, text } = read(installedPath);
      return text === undefined ? undefined : { path: installedPath, file, text };
    },
  };
}

/** Where both have a file at one path, `upper` wins. */
export function layeredTree(upper: UnitTree, lower: UnitTree): UnitTree {
  return {
    resolve: (installedPath) => lower.resolve(upper.resolve(installedPath)),
    list: (folder) => [...new Set([...upper.list(folder), ...lower.list(folder)])],
    open: (installedPath) => upper.open(installedPath) ?? lower.open(installedPath),
  };
}

/** Adds files given as text, such as a here-document's drop-in, by installed path. */
export function textTree(texts: Record<string, string>): UnitTree {
  return listedTree(Object.keys(texts), (each) => ({ file: null, text: texts[each] }));
}
