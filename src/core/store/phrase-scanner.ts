const GRAM = 4;
/** A phrase this long holds a whole aligned gram wherever it starts. */
const MIN_PHRASE_BYTES = 2 * GRAM - 1;
const COMMON_BYTES = Buffer.from(' etaoinsrlcd');

interface Candidate {
  phrase: number;
  bytes: Buffer;
  /** Where the gram lies in the phrase. */
  shift: number;
}

/** The phrases that can be indexed, in the order that numbers them. */
export function indexablePhrases(phrases: Iterable<string>): string[] {
  return [...new Set(phrases)].filter((p) => Buffer.byteLength(p) >= MIN_PHRASE_BYTES).sort();
}

/** Finds any of hundreds of phrases in one pass that looks at one gram in every four bytes. */
export class PhraseScanner {
  private readonly sieve = new Uint8Array(1 << 16);
  private readonly candidates = new Map<number, Candidate[]>();

  constructor(phrases: readonly string[]) {
    phrases.forEach((text, phrase) => {
      const bytes = Buffer.from(text);
      const start = rarestWindow(bytes);
      for (let shift = start; shift < start + GRAM; shift++) {
        const gram = bytes.readInt32LE(shift);
        this.sieve[hash(gram)] = 1;
        this.candidates.set(gram, [...(this.candidates.get(gram) ?? []), { phrase, bytes, shift }]);
      }
    });
  }

  /** Reports, in rising order, an offset inside each match. */
  scan(text: Buffer, onMatch: (offset: number, phrase: number) => void): void {
    const { sieve } = this;
    const view = new DataView(text.buffer, text.byteOffset, text.length);
    for (let at = 0, last = text.length - GRAM; at <= last; at += GRAM) {
      const gram = view.getInt32(at, true);
      if (sieve[hash(gram)] === 0) continue;
      const candidates = this.candidates.get(gram);
      if (candidates === undefined) continue;
      for (const { phrase, bytes, shift } of candidates) {
        if (occursAt(text, at - shift, bytes)) onMatch(at, phrase);
      }
    }
  }
}

function hash(gram: number): number {
  return Math.imul(gram, 0x9e3779b1) >>> 16;
}

function occursAt(text: Buffer, start: number, phrase: Buffer): boolean {
  if (start < 0 || start + phrase.length > text.length) return false;
  for (let i = 0; i < phrase.length; i++) if (text[start + i] !== phrase[i]) return false;
  return true;
}

function rarestWindow(bytes: Buffer): number {
  const scores = Array.from(
    { length: bytes.length - MIN_PHRASE_BYTES + 1 },
    (_, at) =>
      bytes.subarray(at, at + MIN_PHRASE_BYTES).filter((b) => COMMON_BYTES.includes(b)).length,
  );
  return scores.indexOf(Math.min(...scores));
}
