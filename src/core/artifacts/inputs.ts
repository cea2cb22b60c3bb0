import { lstatSync, readdirSync, realpathSync, statSync, type Dirent, type Stats } from 'node:fs';
import path from 'node:path';
import { diskCause, InputError } from '../model/errors';
import type { Problem } from '../model/files';
import type { Input } from './artifact';
import { toDiskPath, onDisk } from './disk';
import { resolveLimits, tooManyFiles, type LimitOptions } from './limits';
import { decodeName, isLitter } from './names';
import { pace } from './pace';

/** Many logs of a healthy run are empty, but no archive is. */
const ARCHIVE_NAME = /\.(?:zip|t[gx]z|tbz2?|tar(?:\.\w+)?)$/i;
const UNDECODED = '\ufffd';
const FILES_PER_PAUSE = 512;

interface Listing {
  inputs: Input[];
  problems: Problem[];
}

type Place = Pick<Input, 'path' | 'diskPath'>;

/** The files of a folder at any depth, in a fixed order, or the one file that `runPath` names. */
export async function listInputs(runPath: string, options: LimitOptions = {}): Promise<Listing> {
  const listing: Listing = { inputs: [], problems: [] };
  let stats: Stats;
  try {
    const given = respelt(runPath);
    const root = toDiskPath(realpathSync.native(onDisk(given), 'buffer'));
    stats = statSync(onDisk(root));
    if (stats.isDirectory()) await listFolder(root, listing, resolveLimits(options).members);
    else if (!stats.isFile()) throw new Error('it is neither a file nor a folder');
    else listing.inputs.push(toInput({ path: nameGiven(given), diskPath: root }, stats));
  } catch (error) {
    throw new InputError(`Cannot open ${runPath}: ${diskCause(error)}.`);
  }
  for (const { path: file, size } of listing.inputs) {
    if (size > 0) continue;
    if (ARCHIVE_NAME.test(file)) {
      const message = 'It is empty (0 bytes), so the download probably failed.';
      listing.problems.push({ file, line: null, message, kind: 'cut' });
    } else if (stats.isFile()) {
      listing.problems.push({ file, line: null, message: 'It is empty (0 bytes).' });
    }
  }
  listing.inputs.sort((a, b) => (a.path < b.path ? -1 : 1));
  listing.problems.sort((a, b) => (a.file < b.file ? -1 : 1));
  return listing;
}

export function fileIdentity(stats: Stats): string {
  return `${stats.ino}:${Math.round(stats.mtimeMs * 1000)}:${Math.round(stats.ctimeMs * 1000)}`;
}

/** Counts all the names before it looks at any file, so that too many are refused at once. */
async function listFolder(root: string, listing: Listing, limit: number): Promise<void> {
  const report = (file: string, message: string): unknown =>
    listing.problems.push({ file, line: null, message });
  const files: Place[] = [];
  const folders: Place[] = [{ path: '', diskPath: root }];
  for (let folder; (folder = folders.pop());) {
    await pace(undefined);
    try {
      for (const [entry, place] of entriesIn(folder)) {
        if (entry.isFile()) files.push(place);
        else if (entry.isDirectory()) folders.push(place);
        // No link is followed: what one leads to inside the run is listed under its own name.
        else if (entry.isSymbolicLink() && leadsOutside(root, place.diskPath)) {
          report(place.path, 'It is a link that leads out of the run, and was not followed.');
        }
      }
    } catch (error) {
      if (folder.path === '') throw error;
      report(folder.path, `It cannot be read: ${diskCause(error)}.`);
    }
    if (files.length > limit) throw new Error(`it ${tooManyFiles(limit)}. Open a folder inside it`);
  }
  for (const [index, file] of files.entries()) {
    if (index % FILES_PER_PAUSE === 0) await pace(undefined);
    try {
      listing.inputs.push(toInput(file, lstatSync(onDisk(file.diskPath))));
    } catch (error) {
      report(file.path, `It cannot be read: ${diskCause(error)}.`);
    }
  }
}

function entriesIn(folder: Place): [Dirent<string | Buffer>, Place][] {
  const where = onDisk(folder.diskPath);
  const prefix = folder.path && `${folder.path}/`;
  const entries = readdirSync(where, { withFileTypes: true });
  const isWanted = (name: string): boolean => name !== '.git' && !isLitter(name);
  if (typeof where === 'string' && !entries.some(({ name }) => name.includes(UNDECODED))) {
    const above = path.join(where, path.sep);
    return entries
      .filter(({ name }) => isWanted(name))
      .map((entry) => [entry, { path: prefix + entry.name, diskPath: above + entry.name }]);
  }
  return readdirSync(where, { withFileTypes: true, encoding: 'buffer' })
    .filter(({ name }) => isWanted(name.toString()))
    .map((entry) => {
      const name = decodeName(entry.name);
      return [entry, { path: prefix + name, diskPath: joined(folder.diskPath, entry.name) }];
    });
}

function joined(folder: string, name: Buffer): string {
  return toDiskPath(Buffer.concat([Buffer.from(onDisk(folder)), Buffer.from(path.sep), name]));
}

function nameGiven(diskPath: string): string {
  const spelt = Buffer.from(onDisk(diskPath)).toString('latin1');
  return decodeName(Buffer.from(path.basename(spelt), 'latin1'));
}

/** Node decodes its arguments as UTF-8, so the bytes of any other name are looked up again. */
function respelt(given: string): string {
  if (!given.includes(UNDECODED)) return given;
  const folder = respelt(path.dirname(given));
  const name = path.basename(given);
  const found = readdirSync(onDisk(folder), 'buffer').find((bytes) => bytes.toString() === name);
  return found ? joined(folder, found) : given;
}

/** A link to nothing, as in a copy of a node's /var/log, loses nothing. */
function leadsOutside(root: string, link: string): boolean {
  try {
    const relative = path.relative(onDisk(root).toString(), realpathSync.native(onDisk(link)));
    return relative.split(path.sep)[0] === '..' || path.isAbsolute(relative);
  } catch {
    return false;
  }
}

function toInput({ path: file, diskPath }: Place, stats: Stats): Input {
  const { size, mtimeMs: modified } = stats;
  return {
    path: file,
    diskPath,
    size,
    modified: Math.round(modified),
    identity: fileIdentity(stats),
  };
}
