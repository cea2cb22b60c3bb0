import { stripVTControlCharacters } from 'node:util';
import { credential } from '../formats/unread/credential';
import { InputError } from '../model/errors';
import { MASK } from '../model/masking/mask';
import type { LinePage } from '../model/run';
import { maskForRun } from './known-secrets';
import type { Loaded } from './session';

/** What shows a line to be secret, such as the head of a key, may lie this far from it. */
const MARGIN_LINES = 100;

/** Lines of a file with their credentials masked. Each keeps its number. */
export async function readExcerpt(
  { store, lines }: Loaded,
  { file, from, count }: { file: string; from: number; count: number },
  signal?: AbortSignal,
): Promise<LinePage> {
  const info = store.files.find(({ path }) => path === file);
  // Such a file may be one bare word, which nothing would mask.
  if (info?.format === credential.name)
    throw new InputError(`${file} is a credential, and is not shown.`);
  const standsAlone = info?.source === 'audit';
  const margin = standsAlone ? 0 : MARGIN_LINES;
  const above = Math.min(margin, from - 1);
  const page = await lines.page(file, from - above, above + count + margin, signal);
  const plain = page.lines.map((line) => stripVTControlCharacters(line));
  const masked = standsAlone
    ? await Promise.all(plain.map((line) => maskForRun(store, line)))
    : realign(plain, (await maskForRun(store, plain.join('\n'))).split('\n'));
  return { from, lines: masked.slice(above, above + count), totalLines: page.totalLines };
}

/** One mask may have taken the place of several lines. */
function realign(plain: readonly string[], masked: readonly string[]): string[] {
  let next = 0;
  return plain.map((line, at) => {
    const candidate = masked[next] ?? MASK;
    const lead = candidate.split(MASK, 1)[0]!;
    const isBehind = plain.length - at > masked.length - next;
    const matches =
      lead === candidate ? line === lead : line.startsWith(lead.replace(/[ "]+$/, ''));
    if (isBehind && !matches) return MASK;
    next++;
    return candidate;
  });
}
