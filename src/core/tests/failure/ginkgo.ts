import { opensGomegaFailure } from './gomega';
import { goReaders } from './go';
import { type BareLine, blockAt, type FailureReader, type Quote, withoutLabel } from './lines';
import { quoteMessage } from './message';
import { isStack } from './noise';

const VERDICT =
  /^\[(FAILED|PANICKED|TIMEDOUT|INTERRUPTED|ABORTED)\](?: |$)(?!in \[|\[[\d.]+ seconds\])/;
const SITE = /^In \[\w[^\]]{0,40}\] at: /;
const ORIGIN_VERDICT = /^(?:\{ +)?(?:fail \[\S{1,400}:\d+\]|flake): ?/;
const BLOCK_END =
  /^-{30}$|^(?:< Exit|> Enter) \[|^Full Stack Trace$|^There were additional failures|^(?:failed|flaked): \(|^Ginkgo exit error/;

const readVerdict: FailureReader = (lines, index) => {
  const state = VERDICT.exec(lines[index]!.text)?.[1];
  if (!state) return null;
  const block = blockAt(lines, index, ({ text }) => SITE.test(text) || BLOCK_END.test(text));
  const after = lines.slice(index + block.length, index + block.length + 200);
  const time = SITE.test(after[0]?.text ?? '') ? after[0]!.time : undefined;
  const message = withoutLabel(block, VERDICT);
  if (state === 'PANICKED' && /^Test Panicked$/.test(message[0]?.text ?? '') && after[1]) {
    return { at: after[1], parts: ['Test Panicked:', after[1].text], kind: 'panic', time };
  }
  const quote = quoteFailure(message);
  if (!quote) return null;
  if (state !== 'TIMEDOUT')
    return { ...quote, time, kind: state === 'PANICKED' ? 'panic' : quote.kind };
  // What the spec was waiting for when its time ran out.
  const inner = after.findIndex(({ text }) => VERDICT.test(text));
  const step = after
    .find(({ text }) => text.startsWith('At [By Step] '))
    ?.text.replace(/ \(Step Runtime.*/, '');
  const detail = (inner >= 0 && readVerdict(after, inner)?.parts) || (step ? [`(${step})`] : []);
  return { ...quote, parts: [...quote.parts, ...detail], kind: 'timeout', time };
};

const readOriginVerdict: FailureReader = (lines, index) => {
  if (!ORIGIN_VERDICT.test(lines[index]!.text)) return null;
  const block = blockAt(
    lines,
    index,
    ({ text }) => BLOCK_END.test(text) || ORIGIN_VERDICT.test(text),
  );
  return quoteFailure(withoutLabel(block, ORIGIN_VERDICT));
};

/** Ginkgo v1 names the panic below, and in JUnit after a frame. */
const readPanic: FailureReader = (lines, index) => {
  if (lines[index]!.text !== 'Test Panicked') return null;
  const at = lines.slice(index + 1, index + 4).find((line) => !isStack(line));
  if (!at) return null;
  return { at, parts: ['Test Panicked:', at.text.replace(/^Panic: /, '')], kind: 'panic' };
};

/** Gomega without a mark from Ginkgo: in Ginkgo v1, or in a plain Go test. */
const readGomega: FailureReader = (lines, index) => {
  const line = lines[index]!;
  if (!opensGomegaFailure(line, lines[index + 1])) return null;
  let start = index;
  const isNote = (above: BareLine | undefined): boolean =>
    !!above &&
    !lines[start]!.followsBlank &&
    !lines[start]!.opensEntry &&
    above.text !== '' &&
    !isStack(above) &&
    above.indent <= line.indent &&
    !/^STEP:/.test(above.text);
  while (index - start < 3 && isNote(lines[start - 1])) start--;
  const block = blockAt(
    lines,
    index,
    (each) =>
      each.opensEntry || BLOCK_END.test(each.text) || (isStack(each) && each.indent <= line.indent),
  );
  return quoteMessage([...lines.slice(start, index), ...block]);
};

/** A failure's message may be testify's, through `GinkgoT`. */
function quoteFailure(message: BareLine[]): Quote | null {
  for (const read of message.length > 0 ? goReaders : []) {
    const quote = read(message, 0);
    if (quote) return quote;
  }
  return quoteMessage(message);
}

export const ginkgoReaders = [readVerdict, readOriginVerdict, readPanic, readGomega];
