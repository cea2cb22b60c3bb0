import { blockAt, type FailureReader, withoutLabel } from './lines';
import { quoteMessage } from './message';

const MARK = /^E(?: +|$)/;
const NEXT_TEST = /^_{3,} .* _{3,}$|^={3,} .* ={3,}$|^-{3,} Captured /;

/** pytest marks each exception with `E`. Of a chain, the last one is what failed the test. */
export const readPytest: FailureReader = (lines, index) => {
  if (!/^E {3,}\S|^E (?:assert |[\w.]+(?:Error|Exception): )/.test(lines[index]!.text)) return null;
  const traceback = blockAt(lines, index, ({ text }) => NEXT_TEST.test(text));
  const start = traceback.findLastIndex(
    ({ text }, position) => MARK.test(text) && !MARK.test(traceback[position - 1]?.text ?? ''),
  );
  const marked = blockAt(traceback, start, ({ text }) => !MARK.test(text));
  return quoteMessage(marked.flatMap((line) => withoutLabel([line], MARK)));
};

/** A plain traceback ends with its exception. */
export const readTraceback: FailureReader = (lines, index) => {
  const { text, indent } = lines[index]!;
  if (!text.endsWith('Traceback (most recent call last):')) return null;
  const end = index + blockAt(lines, index, (line) => line.indent <= indent).length;
  if (end >= lines.length) return null;
  const statement = lines.slice(index, end).findLast(({ text }) => /\w/.test(text))!;
  if (lines[end]!.text === 'AssertionError' && statement.text.startsWith('assert'))
    return { at: lines[end]!, parts: ['AssertionError:', statement.text] };
  return quoteMessage(
    blockAt(lines, end, (line) => line.followsBlank || line.text.startsWith('Traceback')),
  );
};
