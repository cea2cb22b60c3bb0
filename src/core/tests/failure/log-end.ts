import { type BareLine, indentedBlockAt, type Quote } from './lines';
import { quoteMessage } from './message';
import { isEcho, isProgress, isScaffolding, isWrapper } from './noise';
import { fatalLine, isRelay, scriptStop } from './rank';

/** How much a program may print after it has said that it failed. */
const SIGN_OFF_LINES = 15;
const BOOKKEEPING = /^\++ (?:exit|return|set|trap|local|export|true|echo$|\w+=\S*$|'?\[)/;

/** Quotes the error that ended a log. */
export function quoteFatalLine(lines: BareLine[]): Quote | null {
  const index = fatalLine(lines);
  const at = lines[index];
  if (!at) return null;
  const indented = indentedBlockAt(lines, index);
  const next = lines[index + indented.length];
  const goesOn = next && !isEcho(next) && indented.length === 1 && at.text.endsWith(':');
  // Source code under a compiler's error is indented too.
  const block = goesOn ? [at, next] : /:\d+:\d+: /.test(at.text) ? [at] : indented;
  const quote = quoteMessage(block);
  const causes = next?.text === 'Caused by:' ? indentedBlockAt(lines, index + indented.length) : [];
  const cause = causes.findLast(({ text }) => /^\d+: \D/.test(text)) ?? causes[1];
  return quote && cause
    ? { ...quote, parts: [...quote.parts, 'Caused by:', cause.text.replace(/^\d+: /, '')] }
    : quote;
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
  if (printed && /^\++ (?:echo|printf) /.test(command.text))
    return { at: printed, parts: [printed.text] };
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
