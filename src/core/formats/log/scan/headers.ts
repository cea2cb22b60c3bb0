import { BAR, CLOSE_BRACKET, COLON, DASH, DOT, OPEN_BRACE, OPEN_BRACKET } from './bytes';
import { QUOTE, SPACE, TAB } from './bytes';
import { find, hasText, isDigit, isUpperCase, skipDigits, skipSpaces } from './bytes';
import { scanJsonHeader } from './json-header';
import { levelNamed, levelOfLetter, LONGEST_LEVEL } from './levels';
import type { Line, Syntax } from './line';

const EQUALS = 0x3d;
const AT_SIGN = 0x40;
const GINKGO_INDENT = 4;
const GINKGO_STAMP_REACH = '@ 01/02/06 15:04:05.999 (10h10m10.999s)'.length;
const LONGEST_CALLER = 200;
const LOGFMT_REACH = 100;
const LOGFMT_TIME_KEYS = ['time=', 'ts=', 't='];

/** Reads the header that the program itself wrote at `line.payload`. */
export function scanHeader(line: Line): void {
  const { bytes, payload: at } = line;
  line.message = at;
  if (at >= line.end) return;
  if (bytes[at] === OPEN_BRACE) return scanJsonHeader(line, at);
  const indented = Math.min(skipSpaces(bytes, at), at + GINKGO_INDENT);
  const hasHeader =
    scanKlog(line, indented) ||
    scanStamped(line, at) ||
    scanLogfmt(line, at) ||
    scanE2e(line, indented) ||
    scanLogrus(line, at) ||
    (hasText(bytes, at, 'ovs|') && scanOpenVSwitch(line, at + 'ovs'.length));
  if (!hasHeader) scanPlain(line, at);
}

function accept(line: Line, syntax: Syntax, message: number): true {
  line.syntax = syntax;
  line.message = Math.min(message, line.end);
  return true;
}

/** `I0914 14:13:14.835983    1988 reconciler.go:269] ` */
function scanKlog(line: Line, at: number): boolean {
  const { bytes, stamp } = line;
  const level = levelOfLetter(bytes[at]);
  const stampEnd = level ? stamp.klog(bytes, at + 1) : -1;
  if (stampEnd < 0) return false;
  const pid = skipSpaces(bytes, stampEnd);
  const pidEnd = skipDigits(bytes, pid);
  const close = find(bytes, CLOSE_BRACKET, pidEnd, Math.min(line.end, pidEnd + LONGEST_CALLER));
  if (close < 0) return false;
  line.time.take(stamp);
  line.level = level;
  if (line.pid < 0 && pidEnd > pid) line.pid = pid;
  line.caller = skipSpaces(bytes, pidEnd);
  return accept(line, 'klog', bytes[close + 1] === SPACE ? close + 2 : close + 1);
}

/** A date first: zap's console, capnslog, Go's `log`, Python's `logging` and their like. */
function scanStamped(line: Line, start: number): boolean {
  const { bytes, stamp } = line;
  const isBracketed = bytes[start] === OPEN_BRACKET;
  const at = isBracketed ? start + 1 : hasText(bytes, start, 'raft') ? start + 4 : start;
  if (!isDigit(bytes[at])) return false;
  let end = stamp.iso(bytes, at);
  if (end < 0 && (bytes[at + 1] === DOT || bytes[at + 10] === DOT)) {
    end = stamp.epoch(bytes, at);
    if (bytes[end] !== TAB) return false;
  }
  if (end < 0) return false;
  if (hasText(bytes, end, ' UTC')) {
    if (Number.isNaN(stamp.zone)) stamp.setZone(0);
    end += ' UTC'.length;
  }
  line.time.take(stamp);

  if (bytes[end] === BAR && scanOpenVSwitch(line, end)) return true;
  if (bytes[end] === TAB) {
    const levelEnd = scanLevel(line, end + 1, true);
    if (bytes[levelEnd] === TAB) return accept(line, 'zap-console', levelEnd + 1);
  }
  if (bytes[end] === SPACE && hasText(bytes, end + 2, ' | ') && levelOfLetter(bytes[end + 1])) {
    line.level = levelOfLetter(bytes[end + 1]);
    return accept(line, 'capnslog', end + ' W | '.length);
  }
  if (isBracketed && bytes[end] === CLOSE_BRACKET) end++;
  const next = skipSeparator(bytes, end);
  const levelEnd = scanLevel(line, next, false);
  return accept(line, 'stamped', levelEnd < 0 ? next : skipSeparator(bytes, levelEnd));
}

/** `|00012|bridge|WARN|`: a serial number, the module and the level. OVN writes the same. */
function scanOpenVSwitch(line: Line, bar: number): boolean {
  const { bytes, end } = line;
  const serialEnd = skipDigits(bytes, bar + 1);
  const moduleEnd = bytes[serialEnd] === BAR ? find(bytes, BAR, serialEnd + 1, end) : -1;
  const levelEnd = moduleEnd < 0 ? -1 : find(bytes, BAR, moduleEnd + 1, end);
  const level = levelEnd < 0 ? undefined : levelNamed(line.name(moduleEnd + 1, levelEnd));
  if (!level) return false;
  line.level = level;
  return accept(line, 'stamped', levelEnd + 1);
}

function skipSeparator(bytes: Buffer, from: number): number {
  const at = skipSpaces(bytes, bytes[from] === COLON || bytes[from] === TAB ? from + 1 : from);
  return bytes[at] === DASH && bytes[at + 1] === SPACE ? at + 2 : at;
}

/** Takes `INFO` or `[info]` as the line's level. Returns the position after it, or -1. */
function scanLevel(line: Line, start: number, inAnyCase: boolean): number {
  const { bytes } = line;
  const isBracketed = bytes[start] === OPEN_BRACKET;
  const at = isBracketed ? start + 1 : start;
  const caseMask = inAnyCase || isBracketed ? ~0x20 : ~0;
  let end = at;
  while (end <= at + LONGEST_LEVEL && isUpperCase(bytes[end]! & caseMask)) end++;
  const next = end < line.end ? bytes[end] : SPACE;
  const isWholeWord = isBracketed
    ? next === CLOSE_BRACKET
    : next === SPACE || next === TAB || next === COLON || next === OPEN_BRACKET;
  const level = isWholeWord && end - at >= 3 ? levelNamed(line.name(at, end)) : undefined;
  if (!level) return -1;
  line.level = level;
  return isBracketed ? end + 1 : end;
}

/** `time="2023-05-02T08:15:30Z" level=warning msg="..."`, with the first two in either order. */
function scanLogfmt(line: Line, start: number): boolean {
  const { bytes, stamp } = line;
  const first = bytes[start];
  if (first !== 0x74 && first !== 0x6c) return false; // t, l
  const limit = Math.min(line.end, start + LOGFMT_REACH);
  let hasTime = false;
  let hasLevel = false;
  for (let at = start; at < limit && !(hasTime && hasLevel); at++) {
    const timeKey = hasTime ? undefined : LOGFMT_TIME_KEYS.find((key) => hasText(bytes, at, key));
    let end = -1;
    if (timeKey) {
      const value = at + timeKey.length;
      end = stamp.iso(bytes, bytes[value] === QUOTE ? value + 1 : value);
      hasTime = end >= 0;
      if (hasTime) line.time.take(stamp);
    } else if (hasText(bytes, at, 'level=') || hasText(bytes, at, 'lvl=')) {
      end = scanLevel(line, find(bytes, EQUALS, at, line.end) + 1, true);
      hasLevel = end >= 0;
    }
    if (at === start && end < 0) return false;
    at = find(bytes, SPACE, Math.max(at, end), limit);
    if (at < 0) break;
  }
  return accept(line, 'logfmt', start);
}

/** `Oct 26 14:59:59.473: INFO: ` */
function scanE2e(line: Line, at: number): boolean {
  const { bytes, stamp } = line;
  const end = bytes[at + 3] === SPACE ? stamp.syslog(bytes, at, line.end) : -1;
  if (end < 0 || bytes[end] !== COLON) return false;
  line.time.take(stamp);
  const next = skipSpaces(bytes, end + 1);
  if (hasText(bytes, next, 'FAIL: ')) line.level = 'error';
  const levelEnd = scanLevel(line, next, false);
  const message = bytes[levelEnd] === COLON ? line.afterField(levelEnd + 1) : -1;
  return accept(line, 'e2e', message < 0 ? next : message);
}

/** `WARN[0003] ` or `INFO[2025-03-11T09:24:08Z] `, as logrus writes to a terminal. */
function scanLogrus(line: Line, at: number): boolean {
  const { bytes, stamp } = line;
  const inside = at + 'INFO['.length;
  if (bytes[inside - 1] !== OPEN_BRACKET || scanLevel(line, at, false) < 0) return false;
  const stampEnd = stamp.iso(bytes, inside);
  const close = stampEnd < 0 ? skipDigits(bytes, inside) : stampEnd;
  if (bytes[close] !== CLOSE_BRACKET) return false;
  if (stampEnd >= 0) line.time.take(stamp);
  return accept(line, 'stamped', bytes[close + 1] === SPACE ? close + 2 : close + 1);
}

/** A line with no header keeps all its text, but may still show a level or a time. */
function scanPlain(line: Line, at: number): void {
  const { bytes, stamp, end } = line;
  if (hasText(bytes, at, 'panic: ') || hasText(bytes, at, 'fatal error: ')) {
    line.syntax = 'panic';
    line.level = 'fatal';
    return;
  }
  scanLevel(line, hasText(bytes, at, '##[') ? at + 2 : at, false);
  const mark = find(bytes, AT_SIGN, Math.max(at, end - GINKGO_STAMP_REACH), end);
  if (mark >= 0 && bytes[mark + 1] === SPACE && stamp.ginkgo(bytes, mark + 2) >= 0) {
    line.time.take(stamp);
  }
}
