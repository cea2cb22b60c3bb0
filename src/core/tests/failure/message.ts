import { readAzureError } from './azure';
import { withMatcherOnOneLine, withoutErrorDump } from './gomega';
import type { BareLine, Quote } from './lines';
import { isListing, isProgress, isScaffolding, isWrapper } from './noise';
import { mostTelling, scoreLine, TELLING } from './rank';

const ENOUGH_LENGTH = 300;
const MAX_PARTS = 6;
const MAX_MORE = 12;
/** The line leaves its point to the next one. */
const UNFINISHED = /[:,]$|^Timed out after [\d.]+s\.$|^Failed after [\d.]+s\.$/;
const FILLER =
  /^(?:The function passed to \w+ failed at \S+ with:|Failure recorded during attempt \d+:|Command stdout:|std(?:out|err):|error:|Diff:|Told to stop trying after [\d.]+s\.)$/;
/** Fields of an object that was dumped as YAML, JSON or Go. */
const DUMP = /^(?:- )?"?[A-Za-z][\w./-]*"?:(?: \S+| [[{].*| "[^"]*",?)?$|^<\S+>:/;

/** Quotes a message that is known to be a failure's: how it opens, and what it comes down to. */
export function quoteMessage(block: BareLine[]): Quote | null {
  const azure = readAzureError(block);
  if (azure) return azure;
  const said = withMatcherOnOneLine(withoutErrorDump(block)).filter(
    (line) => !isScaffolding(line) && !FILLER.test(line.text),
  );
  const opening = openingLines(said);
  if (opening.length === 0) return null;
  const rest = said
    .slice(opening.length)
    .filter((line) => !isProgress(line) && !isListing(line) && !isWrapper(line))
    .filter(({ text }) => !DUMP.test(text) || /^(?:expected|actual|error)/i.test(text));
  const deepest =
    rest.findLast(({ text }) => text.startsWith('Caused by: ')) ??
    rest[mostTelling(rest, TELLING + 1)];
  const adds =
    deepest &&
    !opening.some(({ text }) => text.includes(deepest.text) && text.length < ENOUGH_LENGTH);
  const quoted = adds ? [...opening, deepest] : opening;
  return {
    at: opening[0]!,
    parts: quoted.map(({ text }) => text),
    more: rest.filter((line) => line !== deepest && scoreLine(line) >= 2).slice(0, MAX_MORE),
  };
}

/** The first line, and those of its paragraph that carry it on. */
function openingLines(said: BareLine[]): BareLine[] {
  const opening = said.slice(0, 1);
  let length = opening[0]?.text.length ?? 0;
  for (const line of said.slice(1, MAX_PARTS)) {
    const isNeeded = UNFINISHED.test(opening.at(-1)!.text) && !/^<\S+>:/.test(line.text);
    const isMatcher = /^Expected\b/.test(line.text);
    const isAside =
      line.followsBlank ||
      isProgress(line) ||
      isListing(line) ||
      isWrapper(line) ||
      /^[|*[]|^(?:---|\+\+\+|@@) /.test(line.text);
    length += line.text.length;
    if (!isNeeded && !isMatcher && (isAside || length > ENOUGH_LENGTH || isDumped(line))) break;
    opening.push(line);
  }
  return opening;
}

function isDumped({ text }: BareLine): boolean {
  return DUMP.test(text) && !/^(?:expected|actual|received|got|want|error)\b/i.test(text);
}
