import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { inTempDir, timed } from '../measure.mjs';

const here = import.meta.dirname;

export function duckdb(files) {
  if (!existsSync(path.join(here, 'node_modules', '@duckdb', 'node-api'))) {
    console.error('Installing DuckDB in bench/peers');
    execSync('npm install --prefix . --no-package-lock --no-audit --no-fund', { cwd: here });
  }
  return counted(timed(process.execPath, [path.join(here, 'duckdb-load.mjs'), ...files]));
}

/** Asks only for the number of lines, which lnav knows once it has indexed the file. */
export function lnav(file) {
  const args = ['-n', '-c', ';SELECT lines FROM lnav_file', '-c', ':write-csv-to -', file];
  return counted(
    inTempDir((home) => timed('lnav', args, { env: { HOME: home, XDG_CONFIG_HOME: home } })),
  );
}

export function ripgrep(phrase, file) {
  const args = ['--no-config', '--include-zero', '-i', '-c', '-F', phrase, file];
  return counted(timed('rg', args, { exitCodes: [0, 1] }));
}

function counted(result) {
  return { ...result, records: Number(/(\d+)\s*$/.exec(result.stdout)?.[1]) };
}
