import { setFlagsFromString } from 'node:v8';

/**
 * Every worker optimises the readers anew, on the cores that should be reading. Doing less of it
 * saves a quarter of the CPU time on a must-gather. The flags hold for the whole process, and make V8
 * refuse the code cache of Node's own modules, so call this once those are loaded.
 */
export function tuneCompiler(): void {
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
  // Later versions have no such flag, and would print a complaint.
  if (process.versions.v8.startsWith('11.3.')) setFlagsFromString('--interrupt-budget=1000000');
}
