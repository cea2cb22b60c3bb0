import { shorten } from '../../model/text';
import { maskSecrets } from '../../model/secrets';
import type { BareLine } from './lines';
import { isStack } from './noise';

const VALUE = /^<(.{1,200}?)(?: \| [^>]{1,60})?>:(?: |$)/;
const ERROR_OPENING =
  /(?:^|: )(?:Unexpected error|Expected error|Expected success, but got an error|The function passed to \w+ returned the following error):$/;
const ERROR_CLOSING = /^(?:occurred|not to have occurred|to be nil)$/;
const DUMP_OPENING = /^(?:&?[\w.]*\{|\[)$/;
const MAX_VALUE_LENGTH = 130;

export function opensGomegaFailure(line: BareLine, next: BareLine | undefined): boolean {
  return (
    (line.text === 'Expected' || ERROR_OPENING.test(line.text)) && VALUE.test(next?.text ?? '')
  );
}

/** Gomega prints an error twice, as text and as a dump of its fields. This keeps the text. */
export function withoutErrorDump(block: BareLine[]): BareLine[] {
  const opening = block.findIndex(
    ({ text }, index) => ERROR_OPENING.test(text) || expectsNoError(block, index),
  );
  if (opening < 0) return block;
  const closing = block.findIndex(({ text }, index) => index > opening && ERROR_CLOSING.test(text));
  const body = block.slice(opening + 1, closing < 0 ? undefined : closing);
  const said: BareLine[] = [];
  let dumpIndent = -1;
  for (const line of body) {
    const isValue = VALUE.test(line.text);
    const text = line.text.replace(VALUE, '');
    if (dumpIndent >= 0) {
      if (/^[}\]]$/.test(text) && line.indent <= dumpIndent) dumpIndent = -1;
    } else if (DUMP_OPENING.test(text) && line.indent <= body[0]!.indent) dumpIndent = line.indent;
    else if (!isValue && !/^\{\w+: .*\}$/.test(text)) said.push({ ...line, followsBlank: false });
  }
  // A dump that was cut short leaves only its fields.
  const field = body.find(({ text }) => /\b(?:s|msg|Message): "./.test(text));
  if (said.length === 0 && field) said.push(field);
  if (said.length === 0) return block;
  const lead = {
    ...block[opening]!,
    text: block[opening]!.text.replace(ERROR_OPENING, '').replace(/^Expected$/, ''),
  };
  const notes = [...block.slice(0, opening), lead].filter(
    ({ text }) => text !== '' && !said[0]!.text.includes(text),
  );
  const isRepeated = notes.some(({ text }) => text.includes(said[0]!.text));
  return isRepeated ? [...notes, ...said.slice(1)] : [...closed(notes, ':'), ...said];
}

/** `Expect(err).To(BeNil())`. */
function expectsNoError(block: BareLine[], index: number): boolean {
  return (
    block[index]!.text === 'Expected' &&
    /^<\*?[\w.]*err\w*(?:\.\w+)? \| 0x\w+>:$/i.test(block[index + 1]?.text ?? '') &&
    block.some(({ text }) => text === 'to be nil')
  );
}

/** `Expected`, a value, `to equal` and a value become one line, and a dumped object its type. */
export function withMatcherOnOneLine(block: BareLine[]): BareLine[] {
  const opening = block.findIndex(
    ({ text }, index) =>
      /(?:^|: )Expected\b/.test(text) && VALUE.test(block[index + 1]?.text ?? ''),
  );
  if (opening < 0) return block;
  const valueIndent = block[opening + 1]!.indent;
  const words = [block[opening]!.text];
  let index = opening + 1;
  while (index < block.length) {
    const line = block[index++]!;
    if (VALUE.test(line.text)) {
      const value = [line.text];
      while (index < block.length && continuesValue(block[index]!, valueIndent)) {
        value.push(block[index++]!.text);
      }
      words.push(describeValue(value));
    } else if (/^(?:(?:not )?to |the (?:missing|extra) elements)/.test(line.text)) {
      words.push(line.text);
    } else {
      index--;
      break;
    }
  }
  const matcher = { ...block[opening]!, text: words.join(' '), followsBlank: false };
  // The test's note may be a whole object in JSON.
  const dump = block.slice(0, opening).findIndex(({ text }) => text === '{');
  const note = block.slice(0, dump < 0 ? opening : dump);
  return [...closed(note, '.'), matcher, ...block.slice(index)];
}

/** Ends a test's own note, so that it does not run into what Gomega adds. */
function closed(notes: BareLine[], mark: string): BareLine[] {
  const last = notes.at(-1);
  if (!last || isStack(last) || /[.:!?]$/.test(last.text)) return notes;
  return [...notes.slice(0, -1), { ...last, text: last.text + mark }];
}

function continuesValue({ text, indent }: BareLine, valueIndent: number): boolean {
  return indent >= valueIndent && !/^(?:not )?to [a-z]+\b.{0,80}$/.test(text);
}

function describeValue([first = '', ...rest]: string[]): string {
  const [label = '', type = ''] = VALUE.exec(first) ?? [];
  const value = [first.slice(label.length), ...rest.slice(0, 50)].join(' ').trim();
  const error = /err/i.test(type) ? errorText(value) : undefined;
  if (error) return `<${type}>: ${error}`;
  const isObject = /\b(?:ObjectMeta|TypeMeta|metadata"?):/.test(value);
  return isObject
    ? `<${type}>`
    : `<${type}>: ${shorten(maskSecrets(value), MAX_VALUE_LENGTH) || '""'}`;
}

/** Newer versions print an error's text before its fields. */
function errorText(value: string): string | undefined {
  if (!value.startsWith('{')) return value.split(/ \{(?: |\w+: )/)[0];
  return /\b(?:s|msg|Message): "((?:[^"\\]|\\.)+)"/.exec(value)?.[1]?.replace(/\\"/g, '"');
}
