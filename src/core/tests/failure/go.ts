import { groupBy } from '../../model/collections';
import {
  type BareLine,
  blockAt,
  type FailureReader,
  indentedBlockAt,
  type Quote,
  withoutLabel,
} from './lines';
import { quoteMessage } from './message';
import { isProgress, isScaffolding } from './noise';
import { fatalLine, isRelay, opensCleanUp, opensDiagnostics, scoreLine, TELLING } from './rank';

const COMPILE_ERROR = /^(?:vet: )?\S{1,400}\.(?:go|s|c):\d+(?::\d+)?: \S/;
const TESTIFY_FIELD = /^(Error Trace|Error|Test|Messages):(?:\s+|$)/;
const TESTIFY_ON_ONE_LINE = /\sError:\s+(.+?)(?:\s+Test:\s+\S+)?(?:\s+Messages:\s+(.+))?$/;
/** What gomock adds once a test has stopped. */
const MOCK_CLOSES = /^(?:missing call\(s\) to |aborting test due to)/;
const LIST_ITEM = /^[-*] /;
const FAIL_MARK = /^🔴 FAIL:\s*/u;

const readCrash: FailureReader = (lines, index) => {
  const at = lines[index]!;
  if (at.text.startsWith('*** Test killed'))
    return { at, parts: [at.text.slice(4)], kind: 'timeout' };
  if (!/^(?:panic|fatal error): |^test panicked: /.test(at.text)) return null;
  const parts = [at.text.replace(/ \[recovered.*\]$/, '')];
  if (at.text.startsWith('panic: test timed out')) {
    const running = lines.slice(index + 1, index + 6).map(({ text }) => text);
    const names =
      running[0] === 'running tests:'
        ? running.filter((text) => /^\S+ \([\w.]+\)$/.test(text))
        : [];
    if (names.length > 0) parts.push(`(running: ${names.join(', ')})`);
    return { at, parts, kind: 'timeout' };
  }
  // Ginkgo panics when an assertion fails outside a spec's goroutine.
  const hasStack = lines
    .slice(index + 1, index + 40)
    .some(({ text }) => /^goroutine \d+ |^runtime stack:/.test(text));
  return hasStack || (at.indent === 0 && at.text.startsWith('panic'))
    ? { at, parts, kind: 'panic' }
    : null;
};

const readRace: FailureReader = (lines, index) => {
  const at = lines[index]!;
  if (at.text !== 'WARNING: DATA RACE') return null;
  const report = blockAt(lines, index, ({ text }) => /^={10}|^Goroutine \d+/.test(text));
  const accesses = report.flatMap(({ text }, position) => {
    const access = /^((?:Previous )?(?:atomic )?(?:read|write)) at 0x/i.exec(text)?.[1];
    const frame =
      access &&
      report
        .slice(position + 1)
        .find(
          (line) =>
            /\.go:\d+/.test(line.text) && !/\/src\/(?:runtime|internal|sync)\//.test(line.text),
        );
    const place = frame && /(?<![^/\s])([^/\s]+\.go:\d+)/.exec(frame.text)?.[1];
    return place ? [`${access.toLowerCase()} at ${place}`] : [];
  });
  return {
    at,
    parts: [accesses.length > 0 ? `DATA RACE: ${accesses.join(', ')}` : at.text],
    kind: 'race',
  };
};

const readBuildError: FailureReader = (lines, index) => {
  const at = lines[index]!;
  const isUnderPackage = /^# \S+(?: \[\S+\])?$/.test(lines[index - 1]?.text ?? '');
  if (
    !isUnderPackage ||
    !(COMPILE_ERROR.test(at.text) || /^(?:package|imports|link:) /.test(at.text))
  )
    return null;
  const block = blockAt(
    lines,
    index,
    ({ text, indent }) => !COMPILE_ERROR.test(text) && indent <= at.indent,
  );
  const parts = at.text.endsWith(':') ? block.slice(0, 2) : [at];
  return {
    at,
    parts: parts.map(({ text }) => text),
    more: block.slice(parts.length, 10),
    kind: 'build',
  };
};

const readTestify: FailureReader = (lines, index) => {
  const trace = lines[index]!;
  if (!trace.text.startsWith('Error Trace:')) return null;
  const [, said, remark] = TESTIFY_ON_ONE_LINE.exec(trace.text) ?? [];
  if (said) return { at: trace, parts: remark ? [said, `(${remark})`] : [said] };
  const block = blockAt(
    lines,
    index,
    (line) => line.opensEntry || line.indent < trace.indent || line.text.startsWith('Error Trace:'),
  );
  const field = (name: string): BareLine[] => {
    const start = block.findIndex(({ text }) => TESTIFY_FIELD.exec(text)?.[1] === name);
    if (start < 0) return [];
    return withoutLabel(
      blockAt(block, start, ({ text }) => TESTIFY_FIELD.test(text)),
      TESTIFY_FIELD,
    );
  };
  const error = field('Error');
  const isUnexpected = error[0]?.text === 'Received unexpected error:';
  const quote = quoteMessage(isUnexpected && error.length > 1 ? error.slice(1) : error);
  if (!quote) return null;
  const note = quoteMessage(field('Messages'))?.parts.join(' ');
  const kind =
    quote.kind ??
    (isUnexpected || /^Condition never/.test(quote.at.text) ? undefined : 'assertion');
  return { ...quote, kind, parts: note ? [...quote.parts, `(${note})`] : quote.parts };
};

/** AgentBaker marks what `t.Error` and `t.Fatal` say. */
const readMarkedFailure: FailureReader = (lines, index) => {
  if (!FAIL_MARK.test(lines[index]!.text)) return null;
  if (lines[index + 1]?.text.startsWith('Error Trace:')) return null;
  const { indent } = lines[index]!;
  const block = blockAt(
    lines,
    index,
    (line) => line.opensEntry || line.indent < indent || FAIL_MARK.test(line.text),
  );
  return quoteMessage(withoutLabel(block, FAIL_MARK));
};

export const goReaders = [readCrash, readRace, readBuildError, readTestify, readMarkedFailure];

/**
 * Go prints `t.Log` and `t.Error` alike. A test ends at its `t.Fatal`, so the last entry that
 * sounds like a failure is taken, or the first of a row of them from `t.Error`.
 */
export function quoteGoEntry(lines: BareLine[]): Quote | null {
  const entries: { block: BareLine[]; score: number }[] = [];
  let best = 0;
  for (const [index, line] of lines.entries()) {
    if (!line.opensEntry) continue;
    if (best >= 2 && (opensDiagnostics(line) || opensCleanUp(line) || MOCK_CLOSES.test(line.text)))
      break;
    const block = indentedBlockAt(lines, index);
    const [first, second] = block.filter((each) => !isScaffolding(each));
    if (!first || isProgress(first)) continue;
    const score = Math.max(
      scoreLine(first),
      second && first.text.endsWith(':') ? scoreLine(second) : 0,
    );
    entries.push({ block, score });
    best = Math.max(best, score);
  }
  const sounds = (index: number): boolean => (entries[index]?.score ?? -1) >= Math.min(best, 2);
  let chosen = entries.findLastIndex((_, index) => sounds(index));
  const calls = groupBy(lines, ({ site }) => site);
  const callsFrom = (index: number): BareLine[] => calls.get(entries[index]!.block[0]!.site)!;
  // A helper that relays another program's log goes on after the test has failed.
  if (chosen >= 0 && !callsFrom(chosen)[0]!.site!.includes('_test.go')) {
    const since = lines.indexOf(callsFrom(chosen)[0]!);
    const own = entries.findLastIndex(
      ({ block, score }, index) =>
        score >= 2 && callsFrom(index).length === 1 && lines.indexOf(block[0]!) > since,
    );
    if (own >= 0) chosen = Math.min(chosen, own);
  }
  while (
    best >= 2 &&
    (entries[chosen - 1]?.score ?? 0) >= Math.max(entries[chosen]!.score, 2) &&
    isSameKind(entries[chosen - 1]!, entries[chosen]!)
  )
    chosen--;
  const quote = chosen < 0 ? null : quoteMessage(entries[chosen]!.block);
  if (quote && LIST_ITEM.test(quote.at.text)) {
    const heading = entries
      .slice(0, chosen)
      .findLast(({ block, score }) => score >= TELLING && !LIST_ITEM.test(block[0]!.text));
    const opening = heading && quoteMessage(heading.block);
    if (opening) return { ...opening, parts: [...opening.parts, ...quote.parts] };
  }
  if (quote?.parts.length !== 1 || !isRelay(quote.at)) return quote;
  // A command's exit status says little, and the entry before it has what the command printed.
  const printed = entries[chosen - 1]?.block.slice(1) ?? [];
  const why = printed[fatalLine(printed)];
  const says = why && !isRelay(why) && scoreLine(why) >= TELLING;
  return says ? { ...quote, parts: [...quote.parts, `(it printed: ${why.text})`] } : quote;
}

/** Checks that fail in a row compare values; errors in a row before a last one were retried. */
function isSameKind(...entries: { block: BareLine[] }[]): boolean {
  return entries.every(({ block }) =>
    /\b(?:want|wanted|expected|unexpected|got)\b/i.test(block[0]!.text),
  );
}
