import { setFlagsFromString } from 'node:v8';

/**
 * Every worker optimises the readers anew, on the cores that should be reading. Inlining less
 * saves a sixth of the CPU time on a must-gather. Call it only in a process of our own.
 */
export function tuneCompiler(): void {
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
}
