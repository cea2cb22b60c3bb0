import { sum } from '../../../model/collections';

/**
 * Text from a report, from its line `line` on. `\n` is a line end of the file; `SOFT_BREAK` is one
 * that the file spells out, as `&#xA;` or `\n`, and so stays on the same line.
 */
export interface Passage {
  line: number;
  text: string;
}

export const SOFT_BREAK = '\r';

/** A JSON string, which lies on one line of its file. */
export function passageOnLine(line: number, text: string | undefined): Passage[] {
  return text ? [{ line, text: text.replace(/\r?\n/g, SOFT_BREAK) }] : [];
}

export function passageLines(passages: readonly Passage[] = []): Passage[] {
  return passages.flatMap(({ line, text }) =>
    text
      .replace(/\n$/, '')
      .split('\n')
      .flatMap((physical, index) =>
        physical.split(SOFT_BREAK).map((text) => ({ line: line + index, text })),
      ),
  );
}

export function passageText(passages: readonly Passage[] = []): string {
  return passages
    .map(({ text }) => text.replace(/\n$/, '').replaceAll(SOFT_BREAK, '\n'))
    .join('\n');
}

export function passageLength(passages: readonly Passage[]): number {
  return sum(passages.map(({ text }) => text.length));
}

/** Leaves out the middle of what is longer than `limit` characters. */
export function clipPassages(passages: Passage[], limit: number): Passage[] {
  const length = passageLength(passages);
  if (length <= limit) return passages;
  const [headEnd, tailStart] = [limit / 2, length - limit / 2];
  let offset = 0;
  return passages.flatMap(({ line, text }) => {
    const head = text.slice(0, Math.max(0, headEnd - offset));
    const skipped = Math.max(0, tailStart - offset);
    offset += text.length;
    const tail = { line: line + countLineEnds(text.slice(0, skipped)), text: text.slice(skipped) };
    return [{ line, text: head }, tail].filter((part) => part.text !== '');
  });
}

export function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

export const MAX_OUTPUT_LENGTH = 400_000;
const FILE_ALLOWANCE = 8_000_000;
const SHORT_LENGTHS = { failed: 4000, other: 1000 };

/** Keeps a report with thousands of talkative tests from filling the memory. */
export class OutputAllowance {
  private spent = { failed: 0, other: 0 };

  keep(passages: Passage[], hasFailed: boolean): Passage[] {
    const account = hasFailed ? 'failed' : 'other';
    const isSpent = this.spent[account] > FILE_ALLOWANCE;
    const kept = clipPassages(passages, isSpent ? SHORT_LENGTHS[account] : MAX_OUTPUT_LENGTH);
    this.spent[account] += passageLength(kept);
    // A copy lets go of the whole text, and takes one byte a character where it can.
    return kept.map(({ line, text }) => ({ line, text: Buffer.from(text).toString() }));
  }
}

/** Finds the lines of keys in a JSON text. */
export class JsonLines {
  private offset = 0;

  constructor(
    private readonly text: string,
    private line: number,
  ) {}

  /** The line of the next `needle`, or of the last one found if there is none. */
  advanceTo(needle: string): number {
    const at = this.text.indexOf(needle, this.offset);
    if (at < 0) return this.line;
    this.line += countLineEnds(this.text.slice(this.offset, at));
    this.offset = at + 1;
    return this.line;
  }
}
