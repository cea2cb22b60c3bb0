import { execFileSync } from 'node:child_process';
import path from 'node:path';

/** Tests load the WebAssembly modules, the grammars, the index worker and the command line from dist/. */
export function setup() {
  const script = path.join(import.meta.dirname, '..', '..', 'scripts', 'build.mjs');
  execFileSync(process.execPath, [script, '--dev', 'assembly', 'grammars', 'cli'], {
    stdio: 'inherit',
  });
}
