import { readAzureError } from './azure';
import { withMatcherOnOneLine, withoutErrorDump } from './gomega';
import type { BareLine, Quote } from './lines';
import { isListing, isProgress, isScaffolding, isWrapper } from './noise';
import { mostTelling, scoreLine, TELLING } from './rank';

const ENOUGH_LENGTH = 300;
const MAX_PARTS = 6;
const MAX_MORE = 12;
/** The line leaves its point to the next one. */
const UNFINISHED = /[:,]$|^\S+ failed$|^Timed out after [\d.]+s\.$|^Failed after [\d.]+s\.$/;
const FILLER =
  /^(?:The function passed to \w+ failed at \S+ with:|Failure recorded during attempt \d+:|Command stdout:|std(?:out|err):|error:|Diff:|Told to stop trying after [\d.]+s\.)$/;
/** Fields of an object that was dumped as YAML, JSON or Go. */
const DUMP = /^(?:- )?"?[A-Za-z][\w./-]*"?:(?: \S+| [[{].*| "[^"]*",?)?$|^<\S+>:/;

/** As in `(-want +got):`, above a diff by go-cmp. */
const DIFF_LEGEND = /-\w+,? \+\w+\W{0,3}$/;
const MATCHER = /^(?:Expected\b|(?:expected|actual|Received|Got|but) *:)/;
const DUMPED_VALUE = /^(?:Got instead: ?)?(?:<\S+(?: \| \w+)?>: ?\{?)?$/;

/** Quotes a message that is known to be a failure's: how it opens, and what it comes down to. */
export function quoteMessage(block: BareLine[]): Quote | null {
  const azure = readAzureError(block);
  if (azure) return azure;
  const said = withMatcherOnOneLine(withoutErrorDump(block)).filter(
    (line) => !isScaffolding(line) && !FILLER.test(line.text),
  );
  const opening = openingLines(said);
  if (opening.length === 0) return null;
  const changed = DIFF_LEGEND.test(opening[0]!.text)
    ? said.filter(({ text }) => /^[-+]\s/.test(text))
    : [];
  if (changed.length > 0)
    return {
      at: opening[0]!,
      parts: [opening[0]!, ...changed.slice(0, MAX_PARTS)].map(({ text }) => text),
    };
  const rest = said
    .slice(opening.length)
    .filter((line) => !isProgress(line) && !isListing(line) && !isWrapper(line))
    .filter(({ text }) => !DUMP.test(text) || /^(?:expected|actual|error)/i.test(text));
  const deepest =
    rest.findLast(({ text }) => text.startsWith('Caused by: ')) ??
    rest[mostTelling(rest, TELLING + 1)];
  const adds =
    deepest &&
    !opening.some(({ text }) => text.includes(deepest.text) && text.length < ENOUGH_LENGTH) &&
    !isSameCause(opening[0]!, deepest);
  // What a command printed on its way would crowd out its error.
  const isOutput = adds && /\bexit (?:status|code)\b/.test(opening.map(({ text }) => text).join());
  const kept = opening.filter(
    (line, index) =>
      !isOutput || index === 0 || opening[index - 1]!.text.endsWith(':') || scoreLine(line) > 0,
  );
  // Kubernetes' matchers dump the pod that they got instead.
  const phase = said.some(({ text }) => /\bgot instead\b/i.test(text))
    ? said.findLast(({ text }) => /^phase: \w+$/.test(text))
    : undefined;
  const lead = opening.at(-1)!.text.endsWith('got instead:') ? '' : 'Got instead ';
  const quoted = [
    ...(adds ? [...kept, deepest] : opening),
    ...(phase ? [{ ...phase, text: lead + phase.text }] : []),
  ];
  return {
    at: opening[0]!,
    parts: quoted.map(({ text }, index) => {
      const runsOn =
        index === 0 || /[.:,;!?([{]$/.test(quoted[index - 1]!.text) || MATCHER.test(text);
      return (runsOn ? '' : '· ') + withoutInlineDump(text);
    }),
    more: rest.filter((line) => line !== deepest && scoreLine(line) >= 2).slice(0, MAX_MORE),
  };
}

/** An exception that wraps another often takes over its message. */
function isSameCause(wrapper: BareLine, cause: BareLine): boolean {
  const message = /^Caused by: \S+: (.{20,100})/.exec(cause.text)?.[1];
  return message !== undefined && wrapper.text.includes(message);
}

/** An object printed whole with `%v` names much that has nothing to do with the failure. */
function withoutInlineDump(text: string): string {
  const start = text.indexOf('{');
  let [end, depth] = [start + 1, 1];
  for (; start >= 0 && end < text.length && depth > 0; end++) {
    depth += text[end] === '{' ? 1 : text[end] === '}' ? -1 : 0;
  }
  const dump = start < 0 ? '' : text.slice(start, end);
  const isObject =
    /ObjectMeta:|"metadata":\{"|^\{\/\S+ \[/.test(dump) && dump.length > ENOUGH_LENGTH / 2;
  return isObject ? `${text.slice(0, start)}{…}${text.slice(end)}` : text;
}

/** The first line, and those of its paragraph that carry it on. */
function openingLines(said: BareLine[]): BareLine[] {
  const opening = said.slice(0, 1);
  let length = opening[0]?.text.length ?? 0;
  for (const line of said.slice(1, MAX_PARTS)) {
    if (DUMPED_VALUE.test(line.text)) break;
    const isNeeded = UNFINISHED.test(opening.at(-1)!.text);
    const isMatcher = MATCHER.test(line.text);
    // A heading such as `3 checks failed` leaves its point to the next paragraph.
    const isHeading = opening.length === 1 && length < 100 && /^\W*\d+ /.test(opening[0]!.text);
    const isAside =
      line.followsBlank ||
      isProgress(line) ||
      isListing(line) ||
      isWrapper(line) ||
      /^[|*[]|^(?:---|\+\+\+|@@) /.test(line.text);
    length += line.text.length;
    if (
      !isNeeded &&
      !isMatcher &&
      !isHeading &&
      (isAside || length > ENOUGH_LENGTH || isDumped(line))
    )
      break;
    opening.push(line);
  }
  return opening;
}

function isDumped({ text }: BareLine): boolean {
  return DUMP.test(text) && !/^(?:expected|actual|received|got|want|error)\b/i.test(text);
}
