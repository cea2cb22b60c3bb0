import { spawnSync } from 'node:child_process';
import path from 'node:path';

const cli = path.join(import.meta.dirname, '..', '..', 'dist', 'cli.js');

function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error('Run these tests with: npm run conformance -- DIR');
  return value;
}

/** A path under the samples folder. */
export function sample(...parts: string[]): string {
  return path.join(setting('INQUEST_SAMPLES'), ...parts);
}

/** Lasts for one conformance run, so that a sample is indexed once. */
export function cacheDir(): string {
  return setting('INQUEST_CONFORMANCE_CACHE');
}

/** Runs the built command line. */
export function inquest(...args: string[]) {
  const { status, stdout, stderr, error } = spawnSync(process.execPath, [cli, ...args], {
    encoding: 'utf8',
    maxBuffer: 1 << 29,
    timeout: 300_000,
  });
  if (error) throw error;
  return { status, stdout, stderr };
}

/** Runs a command that must succeed and parses what it prints. Adds `--format json` and, for a run, the cache. */
export function inquestJson(...args: string[]) {
  const format = args.includes('--format') ? [] : ['--format', 'json'];
  const cache =
    args[0] === 'unit' || args.includes('--cache-dir') ? [] : ['--cache-dir', cacheDir()];
  const { status, stdout, stderr } = inquest(...args, ...format, ...cache);
  if (status !== 0) throw new Error(`inquest ${args.join(' ')} exited ${status}: ${stderr}`);
  return JSON.parse(stdout);
}

export function triage(run: string, ...args: string[]) {
  return inquestJson('triage', run, ...args);
}
