import { maskSecrets } from '../../model/secrets';
import { nameCseExit } from './azure';

const MAX_LENGTH = 400;
const LONG_PATH = /(?<![^\s'"=[{(])[^\s'"=[{(]{90,}/g;

/** One line of at most 400 characters. Long parts give way first, and lose their middle. */
export function headline(parts: string[]): string {
  // Masked first: what shows a value to be secret may lie in what is cut.
  let texts = parts
    .map((part) => maskSecrets(nameCseExit(part)).replace(/\s+/g, ' ').trim())
    .filter(Boolean);
  if (texts.join(' ').length > MAX_LENGTH)
    texts = texts.map((text) => text.replace(LONG_PATH, shortenPath));
  let room = MAX_LENGTH + 1;
  const byLength = [...texts.keys()].sort((a, b) => texts[a]!.length - texts[b]!.length);
  for (const [done, index] of byLength.entries()) {
    texts[index] = withoutMiddle(texts[index]!, Math.floor(room / (texts.length - done)) - 1);
    room -= texts[index].length + 1;
  }
  return texts.join(' ').replace(/:$/, '');
}

function shortenPath(path: string): string {
  const steps = path.split('/');
  return steps.length > 6 ? [...steps.slice(0, 3), '…', ...steps.slice(-2)].join('/') : path;
}

/** A wrapped error starts with what was tried and ends with why it failed. */
function withoutMiddle(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.floor((limit - 3) / 2);
  const head = text
    .slice(0, half + 1)
    .replace(/ \S{0,40}$/, '')
    .slice(0, half);
  const tail = text
    .slice(-half - 1)
    .replace(/^\S{0,40} /, '')
    .slice(-half);
  return `${head} … ${tail}`;
}
