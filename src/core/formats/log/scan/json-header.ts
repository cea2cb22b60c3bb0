import { BACKSLASH, CLOSE_BRACE, CLOSE_BRACKET, COLON, COMMA } from './bytes';
import { OPEN_BRACE, OPEN_BRACKET, QUOTE, skipSpaces } from './bytes';
import { levelNamed, LONGEST_LEVEL } from './levels';
import type { Line } from './line';

export const TIME_KEYS = new Set(['ts', 'time', 'timestamp', '@timestamp', 'Time']);
export const LEVEL_KEYS = new Set(['level', 'lvl', 'severity']);
/** An access log dates a request by its start, unless it has a time of its own. */
const START_KEYS = new Set(['start', 'start_time']);

const LONGEST_KEY = '@timestamp'.length;

/** Finds the time and level among an object's own keys without parsing its values. */
export function scanJsonHeader(line: Line, start: number): void {
  const { bytes, stamp, end } = line;
  let hasTime = false;
  let hasLevel = false;
  let hasKlogTime = false;
  let hasCaller = false;
  let at = skipSpaces(bytes, start + 1);
  while (at < end && bytes[at] === QUOTE && !(hasTime && hasLevel)) {
    const keyEnd = skipString(bytes, at, end);
    const colon = skipSpaces(bytes, keyEnd);
    if (bytes[colon] !== COLON) break;
    line.syntax = 'json';
    const value = skipSpaces(bytes, colon + 1);
    const valueEnd = skipValue(bytes, value, end);
    const isString = bytes[value] === QUOTE;
    const key = keyEnd - at - 2 <= LONGEST_KEY ? line.name(at + 1, keyEnd - 1) : '';

    if (!hasTime && TIME_KEYS.has(key)) {
      const stampEnd = isString ? stamp.iso(bytes, value + 1) : stamp.epoch(bytes, value);
      hasTime = stampEnd >= 0;
      hasKlogTime = hasTime && !isString && key === 'ts';
      if (hasTime) line.time.take(stamp);
    } else if (!hasTime && isString && START_KEYS.has(key)) {
      if (stamp.iso(bytes, value + 1) >= 0) line.time.take(stamp);
    } else if (LEVEL_KEYS.has(key) && isString) {
      hasLevel = true;
      const word = line.name(value + 1, Math.min(valueEnd - 1, value + 2 + LONGEST_LEVEL));
      line.level = levelNamed(word) ?? levelNamed(word.toLowerCase());
    } else if (key === 'v' && hasKlogTime && !hasLevel) {
      hasLevel = true;
      line.level = 'info';
    } else if (key === 'caller' || key === 'err') {
      hasCaller = true;
    }
    at = skipSpaces(bytes, valueEnd + 1);
  }
  // klog writes no level: only its errors lack a verbosity.
  if (hasKlogTime && hasCaller && !hasLevel && bytes[end - 1] === CLOSE_BRACE) line.level = 'error';
}

function skipString(bytes: Buffer, start: number, end: number): number {
  for (let at = start + 1; at < end; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) return at + 1;
    if (byte === BACKSLASH) at++;
  }
  return end;
}

/** The position of the comma or brace after a value. */
function skipValue(bytes: Buffer, start: number, end: number): number {
  let depth = 0;
  for (let at = start; at < end; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) at = skipString(bytes, at, end) - 1;
    else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) depth++;
    else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) {
      if (depth-- === 0) return at;
    } else if (byte === COMMA && depth === 0) return at;
  }
  return end;
}
