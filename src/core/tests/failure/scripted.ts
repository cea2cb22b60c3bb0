import { type BareLine, blockAt, type FailureReader, indentedBlockAt, withoutLabel } from './lines';
import { quoteMessage } from './message';
import { isEcho } from './noise';
import { fatalLine, mostTelling } from './rank';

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
  const first = field >= 0 ? field : start;
  // Early releases name the step after its errors.
  const said = first >= 0 ? indentedBlockAt(errors, first) : lines.slice(index - 1, index);
  const quote = said[0]?.text.startsWith('| ') ? null : quoteMessage(said);
  if (!quote) return null;
  const printed = /\bexit status \d+$/.test(quote.at.text) ? commandError(lines, index) : undefined;
  return printed
    ? { at: printed, parts: [`${step.text}:`, printed.text, `(${quote.at.text})`] }
    : { ...quote, parts: [`${step.text}:`, ...quote.parts] };
};

/** What kuttl's last command printed: its error, or else its last words. */
function commandError(lines: BareLine[], index: number): BareLine | undefined {
  const start = lines.findLastIndex(
    ({ text }, at) => at < index && text.includes('| running command: '),
  );
  const printed = lines
    .slice(start + 1, start < 0 ? 0 : index)
    .filter(({ text }) => text.startsWith('| '))
    .flatMap((line) => withoutLabel([line], /^\| \S* \| ?/))
    .filter(({ text }) => !/^(?:command failure, skipping|test step failed)/.test(text));
  return printed[fatalLine(printed)] ?? printed.findLast((line) => !isEcho(line));
}

const isNoRecapRow = ({ text }: BareLine): boolean => !/ : ok=\d+ /.test(text);

/** Ansible ends with a recap. The failure that stopped the play is its last that was not ignored. */
const readAnsible: FailureReader = (lines, index) => {
  if (!/^\S+ +: ok=\d+ .*\b(?:unreachable|failed)=[1-9]/.test(lines[index]!.text)) return null;
  // A job that ran further plays and then gave an error of its own got over this one.
  const lastRecap = lines.findLastIndex(({ text }) => text.startsWith('PLAY RECAP '));
  if (lastRecap > index && mostTelling(lines.slice(lastRecap).filter(isNoRecapRow)) >= 0)
    return null;
  const readBlock = (at: number): BareLine[] => indentedBlockAt(lines, at);
  const failed = lines.findLastIndex(
    ({ text }, at) =>
      at < index &&
      /^(?:fatal|failed): \[.* => /.test(text) &&
      lines[at + readBlock(at).length]?.text !== '...ignoring',
  );
  if (failed < 0) return null;
  const result = readBlock(failed)
    .map(({ text }) => text)
    .join('\n');
  const value = (key: string): string | undefined =>
    new RegExp(String.raw`"${key}": "((?:[^"\\]|\\.)+)"|^${key}: (?:[|>]-?\n)?(?!'')(.+)`, 'm')
      .exec(result)
      ?.slice(1)
      .join('')
      .replace(/\\+n/g, ' ')
      .replace(/\\+u001b\[[\d;]*m/g, '')
      .replace(/\\+"/g, '"');
  // The `debug` callback prints these below the result.
  const below = blockAt(lines, failed, ({ text }) => /^(?:TASK \[|PLAY )/.test(text));
  const section = (heading: string): string | undefined => {
    const start = below.findIndex(({ text }) => text === heading);
    const body =
      start < 0 ? [] : blockAt(below, start, ({ text }) => /^[A-Z]+:$/.test(text)).slice(1);
    return (body[fatalLine(body)] ?? body.at(-1))?.text;
  };
  const said = [value('msg') ?? section('MSG:'), value('stderr') ?? section('STDERR:')].filter(
    (text) => text !== undefined,
  );
  const task = lines.slice(0, failed).findLast(({ text }) => text.startsWith('TASK ['))?.text;
  const name = task ? [`${task.replace(/ \*+$/, '')}:`] : [];
  return { at: lines[failed]!, parts: [...name, ...(said.length > 0 ? said : [result])] };
};

/** Chainsaw prints the resource between rules, then a starred line for each field that differs. */
const readChainsaw: FailureReader = (lines, index) => {
  const { text } = lines[index]!;
  const opensResource =
    /^-{10,}$/.test(text) &&
    /^-{10,}$/.test(lines[index + 2]?.text ?? '') &&
    /^\* /.test(lines[index + 3]?.text ?? '');
  if (text !== '=== ERROR' && !opensResource) return null;
  const row = chainsawRow(lines, text === '=== ERROR' ? index - 1 : index - 2);
  if (row.length > 0 && !row.includes('ERROR')) return null;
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
  const subject = row.length > 5 && row.at(-1)!.includes('@') ? [`${row.at(-1)}:`] : [];
  const printed = /^(?:exit status \d+|signal: killed)$/.test(first.text)
    ? scriptError(lines, index)
    : undefined;
  if (printed) return { at: printed, parts: [printed.text, `(${first.text})`] };
  // An operation that is refused is tried until its time is up, which then hides the refusal.
  const lastTry = /context deadline/.test(first.text)
    ? lines.findLastIndex(
        (line, at) =>
          at < index &&
          line.text === '=== ERROR' &&
          chainsawRow(lines, at - 1).at(-1) === row.at(-1),
      )
    : -1;
  const quote = quoteMessage(lastTry < 0 ? said : lines.slice(lastTry + 1, lastTry + 2));
  return quote && { ...quote, parts: [...subject, ...quote.parts] };
};

/** Time, test, step, operation, status and resource. An error under another status was retried. */
function chainsawRow(lines: BareLine[], index: number): string[] {
  const text = lines[index]?.text ?? '';
  return CHAINSAW_ROW.test(text) ? text.split('|').map((cell) => cell.trim()) : [];
}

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

/** Gradle sums up, or else points at the compiler's or the tests' own words. */
const readGradle: FailureReader = (lines, index) => {
  if (lines[index]!.text !== '* What went wrong:') return null;
  const said = blockAt(lines, index, ({ text }) => /^\* (?:Try|Exception is):$/.test(text)).slice(
    1,
  );
  if (!said[0] || said.some(({ text }) => /^> .*(?:failing tests|[Cc]ompil|exit value)/.test(text)))
    return null;
  return { at: said[0], parts: said.slice(0, 5).map(({ text }) => text.replace(/^> /, '')) };
};

export const scriptedReaders = [readKuttl, readChainsaw, readBats, readAnsible, readGradle];
