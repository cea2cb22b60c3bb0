import { endOfPlainText } from './json';

const MULTIPLIER: u64 = ((<u64>0x9e3779b9) << 32) | 0x7f4a7c15;
const MOST_BYTES: u32 = 128;

/**
 * 53 bits that two tellings of one event share. `id` and `stage` are where those strings start,
 * or 0 where the event has none. An aggregated API server logs the same id at another time.
 */
export function fingerprint(id: u32, stage: u32, time: f64): f64 {
  if (id === 0) return 0;
  let hash = mixText(isNaN(time) ? 0 : mix(0, <u64>(<i64>nearest(time * 1000))), id);
  if (stage !== 0) hash = mixText(hash, stage);
  return <f64>max<u64>(hash >> 11, 1);
}

function mixText(hash: u64, at: u32): u64 {
  const end = min(endOfPlainText(at), at + MOST_BYTES);
  for (; at + 8 <= end; at += 8) hash = mix(hash, load<u64>(at));
  const all: u64 = ~0;
  return mix(hash, load<u64>(at) & ~(all << ((end - at) * 8)));
}

function mix(hash: u64, value: u64): u64 {
  const product = (hash ^ value) * MULTIPLIER;
  return product ^ (product >> 32);
}
