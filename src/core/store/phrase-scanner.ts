import { growTo, instantiate, type Assembly } from '../model/assets';
import { phraseSearch } from './query/needles';

/** The exports of assembly/phrases/index.ts. */
type PhraseAssembly = Assembly & {
  addCandidate(address: number, phrase: number, length: number, shift: number): void;
  scan(from: number, to: number, length: number, matches: number): number;
};

const GRAM = 4;
/** A phrase this long holds a whole aligned gram wherever it starts. */
const MIN_PHRASE_BYTES = 2 * GRAM - 1;
const MAX_PHRASE_BYTES = 256;
const COMMON_BYTES = new Set(Buffer.from(' etaoinsrlcd'));

/** The phrases that can be indexed, in the order that numbers them. */
export function indexablePhrases(phrases: Iterable<string>): string[] {
  const fits = (bytes: number): boolean => bytes > 0 && bytes <= MAX_PHRASE_BYTES;
  return [...new Set(phrases)].filter((phrase) => fits(Buffer.byteLength(phrase))).sort();
}

/** Finds any of hundreds of phrases in one pass. */
export class PhraseScanner {
  private readonly assembly = instantiate('phrase-scanner') as PhraseAssembly;
  private readonly pieceBytes = this.assembly.PIECE_BYTES!.value;
  private readonly piece: Buffer;
  /** Offsets and phrase numbers, in turn. */
  private readonly matches: Uint16Array;
  /** Each of these costs a pass of its own. */
  private readonly short: { phrase: number; search: (text: Buffer) => number[] }[] = [];

  constructor(phrases: readonly string[]) {
    const { assembly } = this;
    const candidateBytes = assembly.CANDIDATE_BYTES!.value;
    let free = assembly.FREE!.value;
    const matchesAt = free + phrases.length * GRAM * candidateBytes;
    // Room for every candidate to match at every gram. Memory that is not touched costs nothing.
    growTo(assembly, matchesAt + phrases.length * this.pieceBytes * 4);
    this.piece = Buffer.from(assembly.memory.buffer, assembly.TEXT!.value);
    this.matches = new Uint16Array(assembly.memory.buffer, matchesAt);
    phrases.forEach((text, phrase) => {
      const length = this.piece.write(text, 0, MAX_PHRASE_BYTES);
      if (length < MIN_PHRASE_BYTES) return this.short.push({ phrase, search: phraseSearch(text) });
      const start = rarestWindow(this.piece.subarray(0, length));
      for (let shift = start; shift < start + GRAM; shift++, free += candidateBytes) {
        assembly.addCandidate(free, phrase, length, shift);
      }
    });
  }

  /** Reports, in rising order, an offset inside each match. */
  scan(text: Buffer, onMatch: (offset: number, phrase: number) => void): void {
    const found: [offset: number, phrase: number][] = [];
    for (const { phrase, search } of this.short) {
      for (const at of search(text)) found.push([at, phrase]);
    }
    if (found.length === 0) return this.scanForLong(text, onMatch);
    this.scanForLong(text, (...match) => found.push(match));
    for (const match of found.sort(([a], [b]) => a - b)) onMatch(...match);
  }

  private scanForLong(text: Buffer, onMatch: (offset: number, phrase: number) => void): void {
    const { assembly, matches, pieceBytes } = this;
    for (let from = 0; from < text.length; from += pieceBytes) {
      const to = Math.min(text.length, from + pieceBytes);
      const base = Math.max(0, from - MAX_PHRASE_BYTES);
      const length = text.copy(this.piece, 0, base, to + MAX_PHRASE_BYTES);
      const count = assembly.scan(from - base, to - base, length, matches.byteOffset);
      for (let i = 0; i < count; i++) onMatch(base + matches[2 * i]!, matches[2 * i + 1]!);
    }
  }
}

function rarestWindow(bytes: Buffer): number {
  let best = { start: 0, common: Infinity };
  for (let end = 0, common = 0; end < bytes.length; end++) {
    const start = end + 1 - MIN_PHRASE_BYTES;
    common += Number(COMMON_BYTES.has(bytes[end]!)) - Number(COMMON_BYTES.has(bytes[start - 1]!));
    if (start >= 0 && common < best.common) best = { start, common };
  }
  return best.start;
}
