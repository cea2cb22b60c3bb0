import { posix } from 'node:path';
import { groupBy } from '../model/collections';
import {
  compareDropInNames,
  dropInFolders,
  instantiate,
  isUnitName,
  templateName,
  typeWideFolder,
} from './names';
import type { Profile } from './profiles';
import { parseUnitFile, type Syntax } from './syntax';
import { layeredTree, textTree, type TreeFile, type UnitTree } from './tree';

export interface UnitFile extends TreeFile, Syntax {}

/** The files that systemd reads for one unit. */
export interface LoadedUnit {
  name: string;
  fragment: UnitFile | null;
  /** In the order applied. */
  dropIns: UnitFile[];
  managerFiles: UnitFile[];
  /** Files that are not read because another has their name. */
  shadowed: { loser: UnitFile; winner: UnitFile }[];
}

/** Highest priority first. */
export const SEARCH_PATH = [
  '/etc/systemd/system.control',
  '/run/systemd/system.control',
  '/run/systemd/transient',
  '/run/systemd/generator.early',
  '/etc/systemd/system',
  '/etc/systemd/system.attached',
  '/run/systemd/system',
  '/run/systemd/system.attached',
  '/run/systemd/generator',
  '/usr/local/lib/systemd/system',
  '/lib/systemd/system',
  '/usr/lib/systemd/system',
  '/run/systemd/generator.late',
];
const MANAGER_FOLDERS = ['/etc', '/run', '/usr/local/lib', '/usr/lib'].map((at) => `${at}/systemd`);
const TYPE_WIDE_DROP_INS_SINCE = 244;
const MOVABLE_MANAGER_FILE_SINCE = 256;

export function loadUnit(requested: string, ownFiles: UnitTree, profile: Profile): LoadedUnit {
  const tree = layeredTree(ownFiles, textTree(profile.files));
  const searchPath = new Set(SEARCH_PATH.map((folder) => tree.resolve(folder)));
  const type = requested.slice(requested.lastIndexOf('.') + 1);
  const entries = [...searchPath].flatMap((folder) =>
    tree
      .list(folder)
      .filter((name) => name.includes(type))
      .map((name) => ({ name, path: `${folder}/${name}` })),
  );
  const byName = groupBy(entries, (entry) => entry.name);
  const listPaths = (name = ''): string[] => (byName.get(name) ?? []).map((entry) => entry.path);
  const unitPaths = (name: string): string[] => [
    ...listPaths(name),
    ...listPaths(templateName(name)),
  ];

  /** A link to a unit of another name is an alias of that unit. */
  const realName = (name: string): string => {
    const [first] = unitPaths(name);
    const target = first && posix.basename(tree.resolve(first));
    return target && isUnitName(target) ? instantiate(target, name) : name;
  };

  const name = realName(requested);
  const linked = unitPaths(name).length > 0 ? name : requested;
  const [fragment = null, ...replaced] = openAll(tree, unitPaths(linked));
  const aliases = entries
    .filter((entry) => isUnitName(entry.name) && tree.resolve(entry.path) !== entry.path)
    .map((entry) => instantiate(entry.name, name))
    .filter((alias) => alias !== name && realName(alias) === name);

  const inEachFolder = (names: string[]): string[] =>
    [...searchPath].flatMap((folder) => names.map((each) => `${folder}/${each}`));
  const present = new Set(entries.map((entry) => entry.path));
  const folders = [
    ...[name, ...aliases].flatMap((each) => inEachFolder(dropInFolders(each))),
    ...(profile.version >= TYPE_WIDE_DROP_INS_SINCE ? inEachFolder([typeWideFolder(name)]) : []),
  ].filter((folder) => present.has(folder));
  const { applied, shadowed } = readDropIns(tree, folders);

  for (const loser of replaced) {
    if (fragment && loser.file !== fragment.file) shadowed.push({ loser, winner: fragment });
  }
  return { name, fragment, dropIns: applied, managerFiles: managerFiles(tree, profile), shadowed };
}

export function parseTreeFile(file: TreeFile): UnitFile {
  return { ...file, ...parseUnitFile(file.text) };
}

/** The unit file and its drop-ins, in the order applied. */
export function listFiles(unit: LoadedUnit): UnitFile[] {
  return unit.fragment ? [unit.fragment, ...unit.dropIns] : unit.dropIns;
}

function managerFiles(tree: UnitTree, profile: Profile): UnitFile[] {
  const mainFolders =
    profile.version >= MOVABLE_MANAGER_FILE_SINCE ? MANAGER_FOLDERS : MANAGER_FOLDERS.slice(0, 1);
  const mainFiles = openAll(
    tree,
    mainFolders.map((folder) => `${folder}/system.conf`),
  );
  const dropIns = readDropIns(
    tree,
    MANAGER_FOLDERS.map((folder) => `${folder}/system.conf.d`),
  );
  return [...mainFiles.slice(0, 1), ...dropIns.applied];
}

/** Of files with one name the first folder's is read; the names alone then decide the order. */
function readDropIns(
  tree: UnitTree,
  folders: string[],
): { applied: UnitFile[]; shadowed: LoadedUnit['shadowed'] } {
  const byName = new Map<string, UnitFile>();
  const shadowed: LoadedUnit['shadowed'] = [];
  for (const folder of new Set(folders)) {
    const names = tree.list(folder).filter((name) => /^[^.].*\.conf$/.test(name));
    for (const file of openAll(
      tree,
      names.map((name) => `${folder}/${name}`),
    )) {
      const winner = byName.get(posix.basename(file.path));
      if (winner) shadowed.push({ loser: file, winner });
      else byName.set(posix.basename(file.path), file);
    }
  }
  const sorted = [...byName].sort(([a], [b]) => compareDropInNames(a, b));
  return { applied: sorted.map(([, file]) => file), shadowed };
}

function openAll(tree: UnitTree, paths: string[]): UnitFile[] {
  return paths.flatMap((path) => tree.open(path) ?? []).map(parseTreeFile);
}
