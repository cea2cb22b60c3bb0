import type { Stats } from 'node:fs';
import { lstat, readdir, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { InputError } from '../model/errors';
import type { Problem } from '../model/files';
import type { Input } from './artifact';
import { causeOf } from './disk';
import { isLitter } from './names';

/** Many logs of a healthy run are empty, but no archive is. */
const ARCHIVE_NAME = /\.(?:zip|t[gx]z|tbz2?|tar(?:\.\w+)?)$/i;

interface Listing {
  inputs: Input[];
  problems: Problem[];
}

/** The files of a folder at any depth, in a fixed order, or the one file that `runPath` names. */
export async function listInputs(runPath: string): Promise<Listing> {
  const listing: Listing = { inputs: [], problems: [] };
  let root: string;
  let stats: Stats;
  try {
    root = await realpath(runPath);
    stats = await stat(root);
    if (stats.isDirectory()) await listFolder(root, '', listing);
  } catch (error) {
    throw new InputError(`Cannot open ${runPath}: ${causeOf(error)}.`);
  }
  if (stats.isFile()) listing.inputs.push(inputOf(path.basename(runPath), root, stats));
  else if (!stats.isDirectory()) {
    throw new InputError(`Cannot open ${runPath}: it is neither a file nor a folder.`);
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

async function listFolder(root: string, prefix: string, listing: Listing): Promise<void> {
  const names = await readdir(path.join(root, prefix));
  const wanted = names.filter((name) => name !== '.git' && !isLitter(name));
  await Promise.all(wanted.map((name) => listEntry(root, prefix + name, listing)));
}

async function listEntry(root: string, file: string, listing: Listing): Promise<void> {
  const diskPath = path.join(root, file);
  const report = (message: string): unknown => listing.problems.push({ file, line: null, message });
  try {
    const stats = await lstat(diskPath);
    if (stats.isFile()) listing.inputs.push(inputOf(file, diskPath, stats));
    else if (stats.isDirectory()) await listFolder(root, `${file}/`, listing);
    // No link is followed: what one leads to inside the run is listed under its own name.
    else if (stats.isSymbolicLink() && (await leadsOutside(root, diskPath))) {
      report('It is a link that leads out of the run, and was not followed.');
    }
  } catch (error) {
    report(`It cannot be read: ${causeOf(error)}.`);
  }
}

/** A link to nothing, as in a copy of a node's /var/log, loses nothing. */
async function leadsOutside(root: string, link: string): Promise<boolean> {
  const target = await realpath(link).catch(() => root);
  const relative = path.relative(root, target);
  return relative.split(path.sep)[0] === '..' || path.isAbsolute(relative);
}

function inputOf(file: string, diskPath: string, stats: Stats): Input {
  return { path: file, diskPath, size: stats.size, modified: stats.mtimeMs };
}
