import { maskSecrets } from '../../model/secrets';
import { shorten } from '../../model/text';
import type { Head } from '../format';

const PREAMBLE_CHARACTERS = 4096;

/** The text less the response headers that `curl -i` saves, also those of redirects. */
export function readBody(head: Head): string {
  let text = head.text.trimStart();
  while (/^HTTP\/[\d.]+ \d{3}/.test(text)) {
    const blank = /\n\r?\n/.exec(text.slice(0, PREAMBLE_CHARACTERS));
    if (!blank) break;
    text = text.slice(blank.index).trimStart();
  }
  return text;
}

/** The file's value if it is one small JSON object, below at most three lines of banner. */
export function parseJsonBody(head: Head): unknown {
  if (!head.complete) return undefined;
  const text = readBody(head).trimEnd();
  const banner = text.endsWith('}') && /^(?:[^{\n][^\n]*\n+){0,3}?(?=\{)/.exec(text);
  if (!banner) return undefined;
  try {
    return JSON.parse(text.slice(banner[0].length));
  } catch {
    return undefined;
  }
}

/** Words from a server, made fit for a one-line message. */
export function quotable(text: string): string {
  const words = text
    .slice(0, 1000)
    .replace(/\?\S+/g, '')
    .replace(/\p{Cc}/gu, ' ');
  return shorten(maskSecrets(words), 160);
}
