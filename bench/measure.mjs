import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { buildSync } from 'esbuild';

export const DIST = path.join(import.meta.dirname, '..', 'dist');

// Node parses extra certificates as it starts, and no contender uses the network.
const PLAIN_ENV = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

/** A row cannot be measured here, for a reason that the user can mend. */
export class Unavailable extends Error {}

/** Runs a whole process. `peakBytes` adds up the peaks of it and its children, if they are Node. */
export function timed(command, args, { env = {}, exitCodes = [0] } = {}) {
  return inTempDir((dir) => {
    const memoryFile = path.join(dir, 'memory');
    fs.writeFileSync(memoryFile, '');
    const preload = `--require ${JSON.stringify(path.join(import.meta.dirname, 'peak-memory.cjs'))}`;
    const started = performance.now();
    const { status, stdout, stderr, error } = spawnSync(command, args, {
      env: { ...PLAIN_ENV, NODE_OPTIONS: preload, BENCH_MEMORY_FILE: memoryFile, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
      encoding: 'utf8',
      maxBuffer: 1 << 28,
    });
    const seconds = (performance.now() - started) / 1000;
    if (error?.code === 'ENOENT') throw new Unavailable(`${command} is not installed`);
    if (!exitCodes.includes(status))
      throw new Error(`${command} ${args.join(' ')} failed: ${error ?? stderr}`);
    const peaks = fs.readFileSync(memoryFile, 'utf8').split('\n').map(Number);
    return { seconds, stdout, stderr, peakBytes: peaks.reduce((a, b) => a + b) };
  });
}

export function inquest(args, { dist = DIST, ...options } = {}) {
  return timed(process.execPath, [path.join(dist, 'cli.js'), ...args], options);
}

export function triage(run, cacheDir, dist) {
  const result = inquest(['triage', run, '--format', 'json', '--cache-dir', cacheDir], { dist });
  const { records } = JSON.parse(result.stdout);
  return { ...result, records: Object.values(records).reduce((total, count) => total + count) };
}

/** With an empty cache. The input itself is in the system's page cache, as it is for the peers. */
export function coldTriage(run, dist) {
  return inTempDir((cacheDir) => triage(run, cacheDir, dist));
}

/** Runs a TypeScript file that uses the product's modules, and gives the JSON that it prints. */
export function runProbe(name, args) {
  return inTempDir((dir) => {
    const outfile = path.join(dir, 'probe.cjs');
    const entryPoints = [path.join(import.meta.dirname, 'probes', name)];
    buildSync({ entryPoints, outfile, bundle: true, platform: 'node', logLevel: 'error' });
    return JSON.parse(
      timed(process.execPath, [outfile, ...args], { env: { INQUEST_ASSETS: DIST } }).stdout,
    );
  });
}

/**
 * Lets the contenders take turns, so that a busy moment costs them alike, and gives each one's
 * median time and highest peak. All must find every record, or their times would not compare:
 * `records` is their number, or one number for each contender.
 */
export function race({ runs, records }, ...contenders) {
  const rounds = Array.from({ length: runs }, () => contenders.map((run) => run()));
  return contenders.map((_, index) => {
    const results = rounds.map((round) => round[index]);
    const due = Array.isArray(records) ? records[index] : records;
    const wrong = results.find((result) => due !== undefined && result.records !== due);
    if (wrong) throw new Error(`Contender ${index + 1} read ${wrong.records} of ${due} records`);
    return {
      seconds: percentile(
        results.map((result) => result.seconds),
        0.5,
      ),
      peakBytes: Math.max(...results.map((result) => result.peakBytes)),
    };
  });
}

/** By nearest rank. */
export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}

export function inTempDir(use) {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'inquest-bench-'));
  try {
    return use(dir);
  } finally {
    fs.rmSync(dir, { recursive: true, force: true });
  }
}
