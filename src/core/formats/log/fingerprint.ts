import type { Line } from './scan';
import { LF, SPACE } from './scan/bytes';

const MULTIPLIER = 0x9e3779b1;

let viewed: Buffer | undefined;
let view: DataView;

/** A hash of an entry's first line, which is the same in each of journalctl's modes. Never 0. */
export function lineFingerprint({ bytes, payload, end }: Line): number {
  if (bytes !== viewed) {
    viewed = bytes;
    view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }
  // Only a structured entry's message, which fills its buffer, can hold a line feed.
  const lineFeed = payload === 0 && end === bytes.length ? bytes.indexOf(LF) : -1;
  let last = lineFeed < 0 ? end : lineFeed;
  while (last > payload && bytes[last - 1]! <= SPACE) last--;
  let hash = last - payload;
  let at = payload;
  for (; at + 4 <= last; at += 4) {
    hash = Math.imul(hash ^ view.getInt32(at, true), MULTIPLIER);
    hash ^= hash >>> 15;
  }
  for (; at < last; at++) hash = Math.imul(hash ^ bytes[at]!, MULTIPLIER);
  return hash || 1;
}
