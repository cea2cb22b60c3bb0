// Looks at one gram of four bytes in every four, and compares phrases only where a sieve says that
// one may be. ../../phrase-scanner.ts is its only caller.
import { equals } from '../../../model/assembly/bytes';

export const PIECE_BYTES: u32 = 32 << 10;
/** As in ../../phrase-scanner.ts. */
const MAX_PHRASE_BYTES: u32 = 256;
/** Small enough for the processor's first cache. */
const SIEVE_BITS: u32 = 14;
const GRAM: u32 = 4;

const SIEVE: u32 = 1024;
/** For each hash, the address of the first candidate that has it. */
const CHAINS: u32 = SIEVE + (1 << SIEVE_BITS);
/** The addresses of the grams that passed the sieve. */
const PASSED: u32 = CHAINS + (4 << SIEVE_BITS);
/** A piece of text, with what lies either side of it. */
export const TEXT: u32 = PASSED + PIECE_BYTES + 64;
/** The caller grows the memory for candidates and, after them, for matches. */
export const FREE: u32 = TEXT + PIECE_BYTES + 2 * MAX_PHRASE_BYTES + 64;

// A candidate is a phrase with the place of one of its grams.
const NEXT: u32 = 0;
const PHRASE: u32 = 4;
const LENGTH: u32 = 6;
const SHIFT: u32 = 8;
const BYTES: u32 = 16;
export const CANDIDATE_BYTES: u32 = BYTES + MAX_PHRASE_BYTES;

/** The phrase's bytes are taken from `TEXT`. */
export function addCandidate(candidate: u32, phrase: u32, length: u32, shift: u32): void {
  const hash = hashAt(TEXT + shift);
  store<u32>(candidate, load<u32>(hash * 4, CHAINS), NEXT);
  store<u16>(candidate, phrase, PHRASE);
  store<u16>(candidate, length, LENGTH);
  store<u16>(candidate, shift, SHIFT);
  memory.copy(candidate + BYTES, TEXT, length);
  store<u32>(hash * 4, candidate, CHAINS);
  store<u8>(hash, 1, SIEVE);
}

/**
 * Tries the grams from `from` to `to` of a text of `length` bytes. For each match it writes the
 * gram's offset and the phrase's number, from `matches` on, and it gives how many it wrote.
 */
export function scan(from: u32, to: u32, length: u32, matches: u32): u32 {
  let count: u32 = 0;
  for (let passed = PASSED, end = sift(TEXT + from, TEXT + to); passed < end; passed += 4) {
    const at = load<u32>(passed);
    if (at >= TEXT + to) break;
    let candidate = load<u32>(hashAt(at) * 4, CHAINS);
    for (; candidate !== 0; candidate = load<u32>(candidate, NEXT)) {
      const start = at - load<u16>(candidate, SHIFT);
      const size: u32 = load<u16>(candidate, LENGTH);
      if (!equals(start, candidate + BYTES, size)) continue;
      if (start < TEXT || start + size > TEXT + length) continue;
      store<u16>(matches + count * 4, at - TEXT);
      store<u16>(matches + count++ * 4, load<u16>(candidate, PHRASE), 2);
    }
  }
  return count;
}

/** Has no branch that depends on the text, and may go up to three grams too far. */
function sift(from: u32, to: u32): u32 {
  let end = PASSED;
  for (let at = from; at < to; at += 4 * GRAM) {
    end = siftOne(siftOne(siftOne(siftOne(end, at), at + GRAM), at + 2 * GRAM), at + 3 * GRAM);
  }
  return end;
}

function siftOne(end: u32, at: u32): u32 {
  store<u32>(end, at);
  return end + <u32>load<u8>(hashAt(at), SIEVE) * 4;
}

function hashAt(at: u32): u32 {
  return (load<u32>(at) * 0x9e3779b1) >> (32 - SIEVE_BITS);
}
