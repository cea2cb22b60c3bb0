import { spawnSync } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import path from 'node:path';

export const root = path.join(import.meta.dirname, '..', '..');

/** Ends the script with a message and no stack trace. */
export function fail(message, status = 1) {
  console.error(message);
  process.exit(status);
}

/** Runs a program in the checkout, and ends the script if it fails. */
export function run(program, args, options = {}) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options });
  if (error) fail(`Could not run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

export function node(args, options) {
  run(process.execPath, args, options);
}

export function npm(args, options) {
  const cli = process.env.npm_execpath;
  if (cli?.endsWith('npm-cli.js')) node([cli, ...args], options);
  else run('npm', args, { shell: process.platform === 'win32', ...options });
}

export function vitest(args, env = {}) {
  node(['node_modules/vitest/vitest.mjs', 'run', ...args], { env: { ...process.env, ...env } });
}

/** The first of these programs that is on PATH. */
export function which(...names) {
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  const suffixes = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  return names
    .flatMap((name) => folders.flatMap((dir) => suffixes.map((end) => path.join(dir, name + end))))
    .find(isExecutable);
}

function isExecutable(file) {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
