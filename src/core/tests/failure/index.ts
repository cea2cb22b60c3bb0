import type { Reason } from '../../model/tests';
import type { ParsedFailure } from '../run-test';
import { ginkgoReaders } from './ginkgo';
import { goReaders, quoteGoEntry } from './go';
import { headline } from './headline';
import { classifyFailure, readWait } from './kind';
import { type BareLine, bareLines, type Quote, type TextLine } from './lines';
import { quoteFatalLine, quoteLastCommand, quoteLastWords } from './log-end';
import { quoteMessage } from './message';
import { isEcho, isProgress, isScaffolding, isWrapper, withoutDumps } from './noise';
import { readPytest, readTraceback } from './python';
import { fatalLine, scoreLine, silentWaitSec } from './rank';
import { scriptedReaders } from './scripted';

export type { TextLine } from './lines';

export interface Explanation {
  reason: Reason;
  parsed: ParsedFailure;
  /** `stated`: marked as the failure. `ranked`: the likeliest line. `weak`: nothing says why. */
  basis: 'stated' | 'ranked' | 'weak';
}

const READERS = [...ginkgoReaders, ...goReaders, ...scriptedReaders, readPytest];
const MAX_LINES = 20_000;
const MAX_STATEMENT_LENGTH = 4000;
/** A longer text is a log, unless it opens with an error or a heading. */
const MAX_MESSAGE_LINES = 12;

/**
 * Finds why a test or step failed. A `log` is all that it printed; a `message` is what a report
 * gives as its failure, and opens with the point. Null when no line says anything.
 */
export function explainFailure(
  file: string,
  lines: readonly TextLine[],
  form: 'log' | 'message' = 'log',
): Explanation | null {
  const all = bareLines(lines.slice(-MAX_LINES));
  const own = withoutDumps(all);
  // Where the script itself says nothing, what it dumped is all there is.
  const bare = own.length === all.length || fatalLine(own) >= 0 || firstStated(own) ? own : all;
  const stated = firstStated(bare) ?? (form === 'message' ? quoteWhole(bare) : null);
  const ranked =
    stated ??
    (form === 'message' || isGoOutput(bare) ? quoteGoEntry(bare) : null) ??
    quoteFatalLine(bare) ??
    quoteLastCommand(bare);
  const quote = ranked ?? quoteLastWords(bare);
  const text = quote && headline(quote.parts);
  if (!quote || !text) return null;
  const statement = [...quote.parts, ...(quote.more ?? []).map((line) => line.text)]
    .join('\n')
    .slice(0, MAX_STATEMENT_LENGTH);
  const kind = quote.kind ?? classifyFailure(quote.parts.join(' ').slice(0, MAX_STATEMENT_LENGTH));
  const wait = readWait(statement);
  wait.waitSec ??= silentWaitSec(bare, bare.indexOf(quote.at));
  const time = quote.time ?? quote.at.time ?? null;
  return {
    reason: { text, file, line: quote.at.line },
    parsed: { kind, statement, ...wait, time },
    basis: stated && !onlyRelays(stated, bare) ? 'stated' : ranked && !stated ? 'ranked' : 'weak',
  };
}

/** A spec's output is mostly about other things, so even a bare exit status is its reason. */
function onlyRelays({ at, parts }: Quote, lines: BareLine[]): boolean {
  const isSpec = lines.some(({ text }) =>
    /^(?:\[FAILED\]|Unexpected error:|Expected success)/.test(text),
  );
  return isWrapper(at) && parts.length === 1 && !isSpec;
}

/** Later failures tend to follow from the first. */
function firstStated(lines: BareLine[]): Quote | null {
  for (const index of lines.keys()) {
    for (const read of READERS) {
      const quote = read(lines, index);
      if (quote) return quote;
    }
  }
  return null;
}

function isGoOutput(lines: BareLine[]): boolean {
  const entries = lines.filter((line) => line.opensEntry && line.indent > 0).length;
  return (
    entries > 0 &&
    !lines.some(isEcho) &&
    !lines.some(({ text }) => /^(?:ok|FAIL)\s+\S+\s/.test(text))
  );
}

function quoteWhole(lines: BareLine[]): Quote | null {
  if (lines.some((line) => line.opensEntry)) return null;
  const traceback = lines.findLastIndex((_, index) => readTraceback(lines, index));
  if (traceback >= 0) return readTraceback(lines, traceback);
  const said = lines.filter((line) => !isScaffolding(line));
  const opensWithPoint =
    /^(?:[\w$]+\.)*\w*(?:Error|Exception|Failure)\b/.test(said[0]?.text ?? '') ||
    /\.go:\d+$/.test(lines[0]?.text ?? '');
  const isLog =
    (said.length > MAX_MESSAGE_LINES && !said[1]!.followsBlank && scoreLine(said[0]!) < 2) ||
    said.some(isEcho) ||
    said.slice(0, 1).some(isProgress) ||
    (said.length > 1 && said.some(isWrapper));
  return opensWithPoint || !isLog ? quoteMessage(lines) : null;
}
