import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { Script, createContext } from 'node:vm';
import { InputError } from '../../model/errors';
import type { Content } from '../../model/records';
import { escapeRegExp } from '../../model/text';
import { textAt, type TextWindow } from '../raw-text';
import type { StoredSegment } from '../segment';
import { kernel, type Needle } from './kernel';
import { makeNeedle } from './needles';
import { keepListed, listRows, type Narrow } from './rows';

export interface TextAccess {
  rowTexts(segment: StoredSegment, rows: ArrayLike<number>): AsyncIterable<TextWindow>;
  decode(segment: StoredSegment, text: string): Content;
}

/** For one window of text, which a sound pattern gets through in milliseconds. */
const PATTERN_TIME_LIMIT_MS = 3000;
/** What an envelope may have escaped, and what only a decoder can fold to one case. */
const NEEDS_DECODING = /["\\<>&]|[^ -~]/;
const ESCAPE = '\x1b';

export function searchLiterals(
  access: TextAccess,
  literals: readonly string[],
  { ignoreCase, signal }: { ignoreCase: boolean; signal?: AbortSignal },
): Narrow {
  const source = literals.map(escapeRegExp).join('|') || '[]';
  const pattern = new RegExp(source, ignoreCase ? 'i' : '');
  // A rule's phrase is sought as written, as the index does.
  const plain = literals.every((one) => one !== '' && !(ignoreCase && NEEDS_DECODING.test(one)));
  const needles = literals.map((literal) => makeNeedle(literal, ignoreCase));
  return searchWindows(access, signal, (segment, window, found) => {
    if (plain) markInBulk(needles, window, found);
    markEach(access, pattern, segment, plain ? colouredIn(window) : window, found);
  });
}

/** Colour codes may fall inside a phrase. */
function colouredIn({ bytes, rows, starts, ends }: TextWindow): TextWindow {
  const coloured: TextWindow = { bytes, rows: [], starts: [], ends: [] };
  for (let i = 0, at = bytes.indexOf(ESCAPE); at >= 0 && i < rows.length; i++) {
    if (at < starts[i]!) at = bytes.indexOf(ESCAPE, starts[i]);
    if (at < 0 || at >= ends[i]!) continue;
    coloured.rows.push(rows[i]!);
    coloured.starts.push(starts[i]!);
    coloured.ends.push(ends[i]!);
  }
  return coloured;
}

export function searchPattern(access: TextAccess, pattern: RegExp, signal?: AbortSignal): Narrow {
  // Only a script's time limit can interrupt a regular expression.
  const script = new Script('work()');
  const context = createContext();
  return searchWindows(access, signal, (segment, window, found) => {
    context.work = (): void => markEach(access, pattern, segment, window, found);
    try {
      script.runInContext(context, { timeout: PATTERN_TIME_LIMIT_MS });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      throw new InputError(
        `${pattern} took over ${PATTERN_TIME_LIMIT_MS / 1000} s on part of ${segment.file}. Remove its nested or leading repeats.`,
      );
    }
  });
}

function searchWindows(
  access: TextAccess,
  signal: AbortSignal | undefined,
  mark: (segment: StoredSegment, window: TextWindow, found: number[]) => void,
): Narrow {
  let lastYield = performance.now();
  return async (segment, rows) => {
    const found: number[] = [];
    for await (const window of access.rowTexts(segment, listRows(rows))) {
      mark(segment, window, found);
      // A cancellation arrives as an event, so events must get their turn.
      if (performance.now() - lastYield > 10) {
        await yieldToEvents();
        lastYield = performance.now();
      }
      signal?.throwIfAborted();
    }
    return keepListed(rows, found);
  };
}

/** Searches many records at once, since most hold no match. */
function markInBulk(
  needles: readonly Needle[],
  { bytes, rows, starts, ends }: TextWindow,
  found: number[],
): void {
  kernel()
    .prepareSearches(bytes, needles)
    .forEach((find, needle) => {
      const { length } = needles[needle]!.bytes;
      for (let i = 0, at = find(0); at >= 0 && i < rows.length; i++) {
        if (at < starts[i]!) at = find(starts[i]!);
        if (at >= 0 && at + length <= ends[i]!) found.push(rows[i]!);
      }
    });
}

/** Tests each record as written and, where that could differ, as its message reads. */
function markEach(
  access: TextAccess,
  pattern: RegExp,
  segment: StoredSegment,
  window: TextWindow,
  found: number[],
): void {
  if (window.rows.length === 0) return;
  const anchored = /^\^|\$$/.test(pattern.source);
  const seeksEscapable = /["<>&]|\\[\\nst]|[^ -~]/.test(pattern.source);
  window.rows.forEach((row, index) => {
    const text = textAt(window, index);
    const mayDiffer = (): boolean =>
      anchored || text.includes(ESCAPE) || (seeksEscapable && text.includes('\\'));
    if (pattern.test(text) || (mayDiffer() && pattern.test(access.decode(segment, text).message))) {
      found.push(row);
    }
  });
}
