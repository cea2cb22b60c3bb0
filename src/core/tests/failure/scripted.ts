import { type BareLine, blockAt, type FailureReader, indentedBlockAt, withoutLabel } from './lines';
import { quoteMessage } from './message';
import { mostTelling } from './rank';

const CHAINSAW_ROW = /^(?:\S+: )?\| \d\d:\d\d:\d\d \|/;

/** kuttl names the step, then prints a diff and the field that differs for each assertion. */
const readKuttl: FailureReader = (lines, index) => {
  const step = lines[index]!;
  if (!/^failed in step \S+$/.test(step.text)) return null;
  const errors = blockAt(lines, index, ({ text }) => /^\| /.test(text)).slice(1);
  const start = errors.findIndex(
    ({ text, indent }) => indent <= step.indent && !/^(?:---|\+\+\+|@@|[+-] )/.test(text),
  );
  const field = errors.findIndex(({ text }) => /^resource \S+: /.test(text));
  const quote =
    field >= 0 || start >= 0
      ? quoteMessage(indentedBlockAt(errors, field >= 0 ? field : start))
      : null;
  return quote && { ...quote, parts: [`${step.text}:`, ...quote.parts] };
};

/** Chainsaw prints the resource between rules, then a starred line for each field that differs. */
const readChainsaw: FailureReader = (lines, index) => {
  const { text } = lines[index]!;
  const opensResource =
    /^-{10,}$/.test(text) &&
    /^-{10,}$/.test(lines[index + 2]?.text ?? '') &&
    /^\* /.test(lines[index + 3]?.text ?? '');
  if (text !== '=== ERROR' && !opensResource) return null;
  const block = blockAt(
    lines,
    index,
    (line) =>
      line.opensEntry || CHAINSAW_ROW.test(line.text) || /^(?:--- expected|=== )/.test(line.text),
  );
  const said = block.slice(1).filter((line) => !/^-+$/.test(line.text));
  const [first] = said;
  if (!first) return null;
  const fields = said.filter((line) => line.text.startsWith('* '));
  if (fields[0])
    return {
      at: fields[0],
      parts: [
        `${first.text}:`,
        fields
          .slice(0, 3)
          .map((line) => line.text.slice(2))
          .join('; '),
      ],
      kind: 'assertion',
    };
  const row = lines[index - 1]?.text.split('|').map((cell) => cell.trim()) ?? [];
  const subject = row.length > 5 && row.at(-1)!.includes('@') ? [`${row.at(-1)}:`] : [];
  const printed = /^(?:exit status \d+|signal: killed)$/.test(first.text)
    ? scriptError(lines, index)
    : undefined;
  if (printed) return { at: printed, parts: [printed.text, `(${first.text})`] };
  const quote = quoteMessage(said);
  return quote && { ...quote, parts: [...subject, ...quote.parts] };
};

/** What a script printed just before it failed. */
function scriptError(lines: BareLine[], index: number): BareLine | undefined {
  const before = lines.slice(Math.max(0, index - 40), Math.max(0, index - 1));
  const start = before.findLastIndex(({ text }) => CHAINSAW_ROW.test(text));
  const printed = before.slice(start + 1).filter(({ text }) => !text.startsWith('=== '));
  return printed[mostTelling(printed, 2)];
}

/** bats names the command that failed; what it printed follows. */
const readBats: FailureReader = (lines, index) => {
  const command = /^(?:# +)?`(.*)' failed(?: with status \d+| due to timeout)?$/.exec(
    lines[index]!.text,
  );
  if (!command) return null;
  const block = blockAt(lines, index, ({ text }) => /^(?:(?:not )?ok \d+ |[✓✗] )/.test(text));
  const [at, ...printed] = block.flatMap((line) => withoutLabel([line], /^# */));
  const heading = printed.findIndex(({ text }) => /^-- .+ --$|^#\/v{5}/.test(text));
  const end = printed.findIndex(
    ({ text }, position) => position > heading && /^--$|^#\\\^{5}/.test(text),
  );
  const details =
    heading >= 0
      ? printed.slice(heading, end < 0 ? heading + 5 : end)
      : printed.slice(mostTelling(printed) >>> 0).slice(0, 1);
  const words = details
    .filter(({ text }) => !/v{5}/.test(text))
    .slice(0, 6)
    .map(({ text }) => text.replace(/^-- (.+) --$/, '$1:').replace(/^#\| */, ''));
  return { at: at!, parts: words.length > 0 ? [`${at!.text}:`, ...words] : [at!.text] };
};

export const scriptedReaders = [readKuttl, readChainsaw, readBats];
