import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 8;
let sliceEnd = 0;

/**
 * Reads and most decoders are synchronous, so without a pause the thread would hear neither from
 * its workers nor of a cancellation.
 */
export async function pace(signal: AbortSignal | undefined): Promise<void> {
  if (performance.now() > sliceEnd) {
    await setImmediate();
    sliceEnd = performance.now() + SLICE_MS;
  }
  signal?.throwIfAborted();
}
