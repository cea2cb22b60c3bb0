import type { Span } from './mask';

/**
 * Enough to recognise a secret value in a text, and too little to read it back, so it may be
 * cached. The first `lead` characters are no secret: they tie a short value to its key.
 */
export type Fingerprint = [opening: number, hash: number, length: number, lead: number];

export const SHORTEST_KNOWN = 6;
/** Longer values are recognised by this much of their start. */
const HASHED = 128;
const OPENINGS = 1 << 16;
const BASE64_RUN = /(?<![\w+/-])[\w+/-]{8,}={0,2}/g;
const WORD = /[A-Za-z\d]/;

export function fingerprint(value: string, lead = 0): Fingerprint {
  return [openingAt(value, 0), hashAt(value, 0, value.length), value.length, lead];
}

/** The values that a run shows to be secret. */
export class KnownValues {
  private readonly mayOpen = new Uint8Array(OPENINGS);
  /** By opening, then length, then hash: the lead. */
  private readonly prints = new Map<number, Map<number, Map<number, number>>>();

  constructor(fingerprints: Iterable<Fingerprint>) {
    for (const [opening, hash, length, lead] of fingerprints) {
      const lengths = this.prints.get(opening) ?? new Map<number, Map<number, number>>();
      lengths.set(length, (lengths.get(length) ?? new Map<number, number>()).set(hash, lead));
      this.prints.set(opening, lengths);
      this.mayOpen[opening] = 1;
    }
  }

  /** Where they lie in a text: plain, escaped for a URL, or anywhere inside base64. */
  find(text: string): Span[] {
    if (this.prints.size === 0) return [];
    const spans = this.findPlain(text);
    for (const { 0: run, index } of text.matchAll(BASE64_RUN)) {
      if (!/[A-Z]/.test(run)) continue;
      const start = index + Number(text[index - 1] === '\\');
      const end = index + run.length;
      const decoded = Buffer.from(text.slice(start, end), 'base64').toString();
      if (this.findPlain(decoded).length > 0) spans.push({ start, end });
    }
    return spans;
  }

  private findPlain(text: string): Span[] {
    const spans: Span[] = [];
    for (let at = 0; at + SHORTEST_KNOWN <= text.length; at++) {
      const opening = openingAt(text, at);
      if (!this.mayOpen[opening]) continue;
      for (const [length, hashes] of this.prints.get(opening)!) {
        const lead = at + length > text.length ? undefined : hashes.get(hashAt(text, at, length));
        if (lead !== undefined) {
          if (standsAlone(text, at, at + length))
            spans.push({ start: at + lead, end: at + length });
        } else if (!WORD.test(text[at - 1] ?? '')) {
          // Of a value that was shortened, only the opening can be checked.
          const cut = /^\S+…/.exec(text.slice(at, at + Math.min(length, HASHED)))?.[0];
          if (cut) spans.push({ start: at, end: at + cut.length - 1 });
        }
      }
    }
    return spans;
  }
}

/** A password that is a word must not take a bite out of the pod `postgres-0`. */
function standsAlone(text: string, start: number, end: number): boolean {
  if (end - start >= 16 || !/^[a-z-]+$|^\d+$/.test(text.slice(start, end))) return true;
  const before = text.slice(Math.max(0, start - 2), start);
  return (!/[\w-]$/.test(before) || before === '\\n') && !/[\w-]/.test(text[end] ?? '');
}

function openingAt(text: string, at: number): number {
  return hashAt(text, at, SHORTEST_KNOWN) >>> 16;
}

/** FNV-1a. */
function hashAt(text: string, start: number, length: number): number {
  let hash = 0x811c9dc5;
  for (let at = start, end = start + Math.min(length, HASHED); at < end; at++) {
    hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  }
  return Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d);
}
