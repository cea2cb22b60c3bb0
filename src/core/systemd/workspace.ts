import path from 'node:path';
import { uniqueBy } from '../model/collections';
import type { FileAccess } from './files';
import { SEARCH_PATH } from './load';
import { fullUnitName, isUnitName, templateName } from './names';
import { layeredTree, listedTree, mountedTree, rootTree, type UnitTree } from './tree';

/** A folder of sources, which need not be laid out as they are installed. */
export interface UnitWorkspace {
  /** Absolute. */
  root: string;
  files: FileAccess;
  /** Installed paths, by source path relative to `root`. */
  installPaths?: Record<string, string>;
  /** The files among which to look for a unit by name: absolute, or relative to `root`. */
  paths?: readonly string[];
}

/** A unit, and the files among which systemd would look for it. */
export interface UnitSource {
  name: string;
  tree: UnitTree;
}

const ADMIN_FOLDER = '/etc/systemd/system';
const TEMPLATE_SUFFIX = /\.(?:in|j2|jinja2?|tmpl|tpl|template|erb)$/;
const LONGEST_FOLDER_FIRST = SEARCH_PATH.toSorted((a, b) => b.length - a.length);

/** The unit that a unit file or drop-in belongs to. Null for a file that serves no one unit. */
export function unitOfFile(file: string, workspace: UnitWorkspace): UnitSource | null {
  const place = findPlace(file, workspace);
  if (!place) return null;
  const { name, installedPath } = place;
  const own = treeAround(file, place, workspace);
  if (!place.isDropIn || hasUnitFile(own, name)) return { name, tree: own };

  const [unitFile] = filesNamed(name, workspace).sort(
    (a, b) => distance(file, a) - distance(file, b),
  );
  const unitPlace = unitFile && findPlace(unitFile, workspace);
  if (!unitPlace) return { name, tree: own };
  const around = layeredTree(own, treeAround(unitFile, unitPlace, workspace));
  return { name, tree: layeredTree(pinned(file, installedPath, workspace), around) };
}

/** Every unit file in the workspace for `unit`, or for its template. */
export function findUnits(
  unit: string,
  workspace: UnitWorkspace,
): (UnitSource & { file: string })[] {
  const name = fullUnitName(unit);
  return filesNamed(name, workspace).flatMap((file) => {
    const source = unitOfFile(file, workspace);
    return source ? [{ name, tree: source.tree, file }] : [];
  });
}

/** The absolute source files that `installPaths` maps, with where each goes. */
export function mappedFiles({ root, installPaths = {} }: UnitWorkspace): Map<string, string> {
  return new Map(
    Object.entries(installPaths)
      .filter(([, installed]) => typeof installed === 'string')
      .map(([source, installed]) => [
        path.resolve(root, source),
        path.posix.resolve(ADMIN_FOLDER, installed),
      ]),
  );
}

interface Place {
  name: string;
  isDropIn: boolean;
  installedPath: string;
  /** The root tree that the file is in, if it is in one. */
  root: string | undefined;
}

function findPlace(file: string, workspace: UnitWorkspace): Place | null {
  const mapped = mappedFiles(workspace).get(file);
  const segments = (mapped ?? file.replace(TEMPLATE_SUFFIX, '')).split(mapped ? '/' : path.sep);
  const isDropIn = segments.at(-1)?.endsWith('.conf') ?? false;
  const tail = segments.splice(isDropIn ? -2 : -1);
  const name = isDropIn ? (/^(.*)\.d$/.exec(tail[0] ?? '')?.[1] ?? '') : (tail[0] ?? '');
  if (!isUnitName(name) || /-@?\.\w+$/.test(name)) return null;

  const folder = segments.join('/');
  const searched = LONGEST_FOLDER_FIRST.find((each) => folder.endsWith(each));
  const root =
    searched && !mapped ? path.resolve(`${folder.slice(0, -searched.length)}/`) : undefined;
  return { name, isDropIn, installedPath: [searched ?? ADMIN_FOLDER, ...tail].join('/'), root };
}

function treeAround(file: string, place: Place, workspace: UnitWorkspace): UnitTree {
  const { files } = workspace;
  const mapped = mappedFiles(workspace);
  const sources = new Map([...mapped].map(([source, installed]) => [installed, source]));
  const installed = listedTree([...sources.keys()], (installedPath) => {
    const source = sources.get(installedPath) ?? '';
    return { file: source, text: files.read(source) };
  });

  const inDropInFolder = place.isDropIn && path.dirname(file).endsWith('.d');
  const folder = path.resolve(file, inDropInFolder ? '../..' : '..');
  const mountPoint = path.posix.resolve(place.installedPath, place.isDropIn ? '../..' : '..');
  const around = place.root
    ? rootTree(place.root, files)
    : mountedTree(folder, mountPoint, files, new Set(mapped.keys()));
  const isLink = place.root !== undefined && files.readLink(file) !== undefined;
  const tree = layeredTree(installed, around);
  return isLink
    ? tree
    : layeredTree(pinned(file, tree.resolve(place.installedPath), workspace), tree);
}

/** The file in hand outranks any other source with its installed path. */
function pinned(file: string, installedPath: string, { files }: UnitWorkspace): UnitTree {
  return listedTree([installedPath], () => ({ file, text: files.read(file) }));
}

function hasUnitFile(tree: UnitTree, name: string): boolean {
  const names = [name, templateName(name) ?? name];
  return SEARCH_PATH.some((folder) => names.some((each) => tree.open(`${folder}/${each}`)));
}

function filesNamed(name: string, workspace: UnitWorkspace): string[] {
  const mapped = mappedFiles(workspace);
  const named = (wanted: string): string[] => {
    const listed = (workspace.paths ?? []).filter((file) => file.includes(wanted));
    const candidates = [
      ...mapped.keys(),
      ...listed.map((file) => path.resolve(workspace.root, file)),
    ];
    return uniqueBy(candidates, (file) => file).filter(
      (file) => path.basename(mapped.get(file) ?? file.replace(TEMPLATE_SUFFIX, '')) === wanted,
    );
  };
  const exact = named(name);
  return exact.length > 0 ? exact : named(templateName(name) ?? name);
}

function distance(from: string, to: string): number {
  return path.relative(from, to).split(path.sep).length;
}
