import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { Script, createContext } from 'node:vm';
import { InputError } from '../../model/errors';
import type { Content } from '../../model/records';
import { escapeRegExp } from '../../model/text';
import { textAt, type TextWindow } from '../raw-text';
import type { StoredSegment } from '../segment';
import { keepListed, listRows, type Narrow } from './rows';

export interface TextAccess {
  textOf(segment: StoredSegment, rows: Iterable<number>): AsyncIterable<TextWindow>;
  decode(segment: StoredSegment, text: string): Content;
}

/** For one window of text, which a sound pattern gets through in milliseconds. */
const PATTERN_TIME_LIMIT_MS = 3000;
/** What an envelope may have escaped, and what only a decoder can fold to one case. */
const NEEDS_DECODING = /["\\<>&]|[^ -~]/;
/** V8 makes longer strings in a slower space. */
const BULK_BYTES = 60_000;
const ESCAPE = '\x1b';

export function searchLiterals(
  access: TextAccess,
  literals: readonly string[],
  { ignoreCase, signal }: { ignoreCase: boolean; signal?: AbortSignal },
): Narrow {
  const source = literals.map(escapeRegExp).join('|') || '[]';
  const pattern = new RegExp(source, ignoreCase ? 'i' : '');
  const plain = literals.every((literal) => literal !== '' && !NEEDS_DECODING.test(literal));
  const anywhere = new RegExp(pattern, `${pattern.flags}g`);
  return searchWindows(access, signal, (segment, window, found) => {
    if (plain && !window.bytes.includes(ESCAPE)) markInBulk(anywhere, window, found);
    else markEach(access, pattern, segment, window, found);
  });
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
    for await (const window of access.textOf(segment, listRows(rows))) {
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

/** Searches many records at once, since most hold no match. For ASCII text only. */
function markInBulk(
  pattern: RegExp,
  { bytes, rows, starts, ends }: TextWindow,
  found: number[],
): void {
  for (let first = 0, last = 0; first < rows.length; first = ++last) {
    const base = starts[first]!;
    while (last + 1 < rows.length && ends[last + 1]! - base < BULK_BYTES) last++;
    const text = bytes.toString('latin1', base, ends[last]);
    let match: RegExpExecArray | null | undefined;
    for (let i = first; i <= last && match !== null; i++) {
      if (!match || base + match.index < starts[i]!) {
        pattern.lastIndex = starts[i]! - base;
        match = pattern.exec(text);
      }
      if (match && base + match.index + match[0].length <= ends[i]!) found.push(rows[i]!);
    }
  }
}

/** Tests each record as written and, where that could differ, as its message reads. */
function markEach(
  access: TextAccess,
  pattern: RegExp,
  segment: StoredSegment,
  window: TextWindow,
  found: number[],
): void {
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
