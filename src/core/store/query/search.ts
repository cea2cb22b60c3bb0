import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { Script, createContext } from 'node:vm';
import { InputError } from '../../model/errors';
import type { Content } from '../../model/records';
import { textAt, type TextWindow } from '../raw-text';
import type { StoredSegment } from '../segment';
import { byteFinder } from './byte-finder';
import { keepMarked, type Rows } from './rows';

export interface TextAccess {
  textOf(segment: StoredSegment, rows: Iterable<number>): AsyncIterable<TextWindow>;
  decode(segment: StoredSegment, text: string): Content;
}

type Search = (segment: StoredSegment, rows: Rows) => Promise<Rows>;

/** For one window of text, which a sound pattern gets through in milliseconds. */
export const PATTERN_TIME_LIMIT_MS = 3000;
/** What an envelope may have escaped, and what only a decoder can fold to one case. */
const NEEDS_DECODING = /["\\<>&]|[^ -~]/;
const ESCAPE = '\x1b';

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

export function searchLiterals(
  access: TextAccess,
  literals: readonly string[],
  { ignoreCase, signal }: { ignoreCase: boolean; signal?: AbortSignal },
): Search {
  const source = literals.map(escapeRegExp).join('|') || '[]';
  const pattern = new RegExp(source, ignoreCase ? 'i' : '');
  const plain = literals.every((literal) => literal !== '' && !NEEDS_DECODING.test(literal));
  const finders = literals.map((text) => ({
    find: byteFinder(text, ignoreCase),
    size: text.length,
  }));
  return searchWindows(access, signal, (segment, window, marks) => {
    const { bytes, rows, starts, ends } = window;
    if (!plain || bytes.includes(ESCAPE)) return markEach(access, pattern, segment, window, marks);
    // One pass over the window, since most records hold no match.
    for (const { find, size } of finders) {
      for (let i = 0, at = -1; i < rows.length; i++) {
        if (at < starts[i]!) at = find(bytes, starts[i]!);
        if (at < 0) break;
        if (at + size <= ends[i]!) marks[rows[i]!] = 1;
      }
    }
  });
}

export function searchPattern(access: TextAccess, pattern: RegExp, signal?: AbortSignal): Search {
  // Only a script's time limit can interrupt a regular expression.
  const script = new Script('work()');
  const context = createContext();
  return searchWindows(access, signal, (segment, window, marks) => {
    context.work = (): void => markEach(access, pattern, segment, window, marks);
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
  mark: (segment: StoredSegment, window: TextWindow, marks: Uint8Array) => void,
): Search {
  let lastYield = performance.now();
  return async (segment, rows) => {
    const marks = new Uint8Array(segment.count);
    for await (const window of access.textOf(segment, rows)) {
      mark(segment, window, marks);
      // A cancellation arrives as an event, so events must get their turn.
      if (performance.now() - lastYield > 10) {
        await yieldToEvents();
        lastYield = performance.now();
      }
      signal?.throwIfAborted();
    }
    return keepMarked(rows, marks);
  };
}

/** Tests each record as written and, where that could differ, as its message reads. */
function markEach(
  access: TextAccess,
  pattern: RegExp,
  segment: StoredSegment,
  window: TextWindow,
  marks: Uint8Array,
): void {
  const anchored = /^\^|\$$/.test(pattern.source);
  const seeksEscapable = /["<>&]|\\[\\nst]|[^ -~]/.test(pattern.source);
  window.rows.forEach((row, index) => {
    const text = textAt(window, index);
    const mayDiffer = (): boolean =>
      anchored || text.includes(ESCAPE) || (seeksEscapable && text.includes('\\'));
    if (pattern.test(text) || (mayDiffer() && pattern.test(access.decode(segment, text).message))) {
      marks[row] = 1;
    }
  });
}
