import { lstatSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fail, npm, root } from './commands.mjs';

const readJson = (...parts) => JSON.parse(readFileSync(path.join(root, ...parts), 'utf8'));

function installedVersion(folder) {
  try {
    return readJson(folder, 'package.json').version;
  } catch {
    return undefined;
  }
}

/** Installs the lock file's packages, unless they are all there. */
export function installDependencies() {
  const stale = Object.entries(readJson('package-lock.json').packages).find(
    ([folder, { version, optional }]) =>
      folder && !optional && installedVersion(folder) !== version,
  );
  if (!stale) return;
  if (lstatSync(path.join(root, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink()) {
    fail(`${stale[0]} is out of date. node_modules is a link, so run "npm ci" where it leads.`);
  }
  // `npm install -g GIT-URL` builds a clone, and its settings would otherwise carry over.
  const local = ['--global=false', `--prefix=${root}`, '--include=dev', '--dry-run=false'];
  npm(['ci', ...local, '--ignore-scripts', '--no-audit', '--no-fund']);
}
