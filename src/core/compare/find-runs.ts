import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';

const JOB_FILES = ['prowjob.json', 'started.json', 'finished.json', 'build-log.txt'];
const ARCHIVE = /\.(?:zip|tar|tgz|txz|tzst|tar\.(?:gz|xz|zst))$/i;
/** Prow keeps a run at PULL/JOB/BUILD. */
const MAX_DEPTH = 3;

/** The runs in a folder: its archives and its folders, or the CI jobs below those. */
export async function findRuns(folder: string): Promise<string[]> {
  const entries = await list(folder);
  if (entries.length === 0 || isJob(entries)) return [folder];
  const runs: string[] = [];
  for (const entry of entries) {
    if (!(await isFolder(entry))) {
      if (ARCHIVE.test(entry)) runs.push(entry);
      continue;
    }
    const jobs = await jobsBelow(entry, MAX_DEPTH);
    runs.push(...(jobs.length > 0 ? jobs : [entry]));
  }
  // An archive beside the folder that it was unpacked into is the same run.
  return runs.filter((run) => !ARCHIVE.test(run) || !runs.includes(run.replace(ARCHIVE, '')));
}

async function jobsBelow(folder: string, depth: number): Promise<string[]> {
  const entries = await list(folder);
  if (isJob(entries)) return [folder];
  // The steps below `artifacts` have job files of their own.
  if (depth === 1 || entries.some((entry) => path.basename(entry) === 'artifacts')) return [];
  return (await Promise.all(entries.map((entry) => jobsBelow(entry, depth - 1)))).flat();
}

function isJob(entries: readonly string[]): boolean {
  return entries.some((entry) => JOB_FILES.includes(path.basename(entry)));
}

/** What is no folder, or cannot be listed, holds nothing; opening it as a run will say why. */
async function list(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names
    .filter((name) => !name.startsWith('.'))
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .map((name) => path.join(folder, name));
}

function isFolder(entry: string): Promise<boolean> {
  return stat(entry).then(
    (stats) => stats.isDirectory(),
    () => false,
  );
}
