import { type BareLine, indentedBlockAt, type Quote } from './lines';
import { quoteMessage } from './message';
import { isEcho, isListing, isProgress, isScaffolding, isWrapper } from './noise';
import { fatalLine, isRelay, mostTelling, scoreLine, scriptStop } from './rank';

/** How much a program may print after it has said that it failed. */
const SIGN_OFF_LINES = 15;
const SEQUEL_LINES = 8;
const BOOKKEEPING = /^\++ (?:exit|return|set|trap|local|export|true|echo$|\w+=\S*$|'?\[)/;

const echoes = ({ text }: BareLine): boolean => /^\++ (?:echo|printf) /.test(text);

/** Quotes the error that ended a log. */
export function quoteFatalLine(lines: BareLine[]): Quote | null {
  const index = fatalLine(lines);
  const at = lines[index];
  if (!at) return null;
  const indented = indentedBlockAt(lines, index);
  const next = lines[index + indented.length];
  const sequel = indented.length === 1 && at.text.endsWith(':') && findSequel(lines, index);
  // Source code under a compiler's error is indented too.
  const block = sequel ? [at, sequel] : /:\d+:\d+: /.test(at.text) ? [at] : indented;
  const quote = quoteMessage(block);
  const why = block.length === 1 && quietCause(at, lines[index - 1]);
  if (why) return { at: why, parts: [why.text, `(then: ${at.text})`] };
  const causes = next?.text === 'Caused by:' ? indentedBlockAt(lines, index + indented.length) : [];
  const cause = causes.findLast(({ text }) => /^\d+: \D/.test(text)) ?? causes[1];
  return quote && cause
    ? { ...quote, parts: [...quote.parts, 'Caused by:', cause.text.replace(/^\d+: /, '')] }
    : quote;
}

/** What an unfinished line goes on to say, past a trace of its `echo` or an object that it dumps. */
function findSequel(lines: BareLine[], index: number): BareLine | undefined {
  const following = lines
    .slice(index + 1, index + 1 + SEQUEL_LINES)
    .filter((line) => !echoes(line));
  const end = following.findIndex((line) => isEcho(line) || isWrapper(line) || isListing(line));
  const said = end < 0 ? following : following.slice(0, end);
  if (said[0]?.text.startsWith('{')) return said[mostTelling(said, 2)] ?? said[0];
  // Errors that wrap others end in a colon too.
  return said.find(({ text }) => !text.endsWith(':'));
}

/** A program may log why at a low level, and then give up without saying it again. */
function quietCause(verdict: BareLine, before: BareLine | undefined): BareLine | undefined {
  const saysWhy = verdict.text.includes(': ') && !isRelay(verdict);
  if (saysWhy || !before || !/^(?:info|debug)$/.test(before.level ?? '')) return undefined;
  const isError = before.text.includes(': ') && scoreLine({ ...before, level: undefined }) >= 2;
  return isError ? before : undefined;
}

/** Under `set -e` a command may fail without a word. `set -x` then shows which one it was. */
export function quoteLastCommand(lines: BareLine[]): Quote | null {
  const ran = lines
    .slice(0, scriptStop(lines))
    .filter((line) => !isWrapper(line) && !isScaffolding(line));
  const commands = ran.filter(isEcho);
  const last = commands.at(-1);
  if (!last) return null;
  // A script that exits by itself has as a rule just said why.
  const isDeliberate = /^\++ (?:exit|return) [1-9]/.test(last.text);
  const command = isDeliberate
    ? (commands.findLast(({ text }) => !BOOKKEEPING.test(text)) ?? last)
    : last;
  const printed = ran
    .slice(ran.indexOf(command) + 1)
    .findLast((line) => !isEcho(line) && !isProgress(line));
  if (printed && echoes(command)) return { at: printed, parts: [printed.text] };
  const parts = ['The last command was:', command.text.replace(/^\++ /, '')];
  return { at: command, parts: printed ? [...parts, `(it printed: ${printed.text})`] : parts };
}

/** The last thing said, where nothing sounds like an error. */
export function quoteLastWords(lines: BareLine[]): Quote | null {
  const said = lines.filter((line) => !isScaffolding(line) && !isProgress(line));
  const own = said.filter((line) => !isWrapper(line));
  const at = own.slice(-SIGN_OFF_LINES).findLast(isRelay) ?? own.at(-1) ?? said[0];
  const wrapper = at && said.slice(said.indexOf(at) + 1).find(({ text }) => text.length < 200);
  return at ? { at, parts: wrapper ? [at.text, `(then: ${wrapper.text})`] : [at.text] } : null;
}
