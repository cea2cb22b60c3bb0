import { NO_BYTES } from '../../artifacts/bytes';
import { uniqueBy } from '../../model/collections';
import { fingerprint, SHORTEST_KNOWN, type Fingerprint } from '../../model/masking/known-values';
import { rateName } from '../../model/masking/sensitive-names';
import { findSecrets } from '../../model/secrets';
import type { Format, Head } from '../format';
import { credential } from './credential';
import { secretEntriesIn, type SecretEntry } from './secret-dumps';

/** Secrets also hold these, and a reader needs to see them wherever else they stand. */
const PLAIN_KEY =
  /(?:name(?:space)?|user|login|host|server|port|database|db|url|uri|endpoint|type|region|zone|location|cloud|cluster|group|groups|bucket|provider|id|description|expiration|version|email|path)$/i;
/** Masking these everywhere would hide more than it protects. */
const EVERYDAY =
  /^(?:password|secret|default|changeme|kubernetes|openshift|postgres|example|testing|unknown|enabled|disabled|value-?\d|\d+ bytes.*|-----.*|\W+|\[redacted\])$/is;
const BASE64 = /^[A-Za-z\d+/]+={0,2}$/;
/** Less its first letter, which is large in a kind and small in a command. */
export const SECRET_WORD = 'ecret';
const BEFORE_WORD = /(?:kind\\*"?: ?\\*["']?S|get s)$/;
const SEAM_BYTES = 32;
const OVERLAP_BYTES = 1 << 16;

/** Watches a file's bytes go by, and notes the values of the Secrets that are printed in it. */
export class SecretWatcher {
  private readonly fingerprints: Fingerprint[] = [];
  private tail = NO_BYTES;

  /** `findWord` gives every place of `SECRET_WORD`. */
  constructor(private readonly findWord: (text: Buffer) => number[]) {}

  see(bytes: Buffer): void {
    // A Secret's kind may lie in one block, and its data in the next.
    const seam = Buffer.concat([this.tail, bytes.subarray(0, SEAM_BYTES)]);
    if (this.namesSecret(bytes) || this.namesSecret(seam))
      this.note(Buffer.concat([this.tail, bytes]));
    this.tail = Buffer.from(bytes.subarray(-OVERLAP_BYTES));
  }

  finish(head: Head | undefined, format: Format | undefined): Fingerprint[] | undefined {
    if (head && format === credential) return fingerprintCredential(head.text);
    // A small file is all head, and some formats list a file without reading it.
    if (head && this.tail.length === 0 && format?.name !== 'audit' && this.namesSecret(head.bytes))
      this.note(head.bytes);
    return this.fingerprints.length > 0 ? uniqueBy(this.fingerprints, String) : undefined;
  }

  private namesSecret(bytes: Buffer): boolean {
    return this.findWord(bytes).some((at) =>
      BEFORE_WORD.test(bytes.toString('latin1', Math.max(0, at - 17), at)),
    );
  }

  private note(bytes: Buffer): void {
    const entries = secretEntriesIn(bytes.toString());
    for (const print of entries.flatMap(fingerprintEntry)) this.fingerprints.push(print);
  }
}

export function fingerprintEntry({ key, value, isEncoded, lead }: SecretEntry): Fingerprint[] {
  const plain = (isEncoded ? decoded(value.replaceAll('\n', '')) : value)?.trim() ?? '';
  if (value === '' || /^(?:-----|\d+ bytes)/.test(plain) || value.startsWith('[redacted'))
    return [];
  const isWhole = !plain.includes('\n') && (rateName(key) !== null || !PLAIN_KEY.test(key));
  const values = [isEncoded && value.length >= 8 ? value : '', isWhole ? plain : ''];
  const prints = fingerprintValues([...values, ...secretsIn(plain)]);
  // Beside its key, even the shortest value can be told.
  const pair = `${lead ?? ''}${value}`;
  if (lead && pair.length >= SHORTEST_KNOWN) prints.push(fingerprint(pair, lead.length));
  return prints;
}

/** The secrets in a file that is a credential. One that is a single word is the secret itself. */
function fingerprintCredential(text: string): Fingerprint[] {
  const whole = /^[^\s=]+=*$/.test(text.trim()) ? [text.trim()] : [];
  return fingerprintValues([...whole, ...secretsIn(text)]);
}

function secretsIn(text: string): string[] {
  return findSecrets(text).flatMap(({ start, end }) => {
    const value = text.slice(start, end);
    // A registry's `auth` is `user:password` in base64.
    const inner = /^[^\s:]+:(.+)$/.exec(decoded(value) ?? '')?.[1];
    return [...value.split('\n').map((line) => line.trim()), inner ?? ''];
  });
}

export function fingerprintValues(values: readonly string[]): Fingerprint[] {
  const spellings = values
    .filter((value) => value.length >= SHORTEST_KNOWN && !EVERYDAY.test(value))
    .flatMap((value) => [
      value,
      JSON.stringify(value).slice(1, -1),
      new URLSearchParams({ '': value }).toString().slice(1),
    ]);
  return Array.from(new Set(spellings), (value) => fingerprint(value));
}

/** Undefined unless it is text in base64. */
function decoded(value: string): string | undefined {
  const text = BASE64.test(value) ? Buffer.from(value, 'base64').toString() : undefined;
  return text === undefined || /[^\P{Cc}\s]|\ufffd/u.test(text) ? undefined : text;
}
