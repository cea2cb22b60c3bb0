import { CLOSE_BRACKET, COLON, DOT, OPEN_BRACKET, SPACE } from './bytes';
import { find, hasText, isDigit, skipDigits, skipSpaces } from './bytes';
import { levelNamed, LONGEST_LEVEL } from './levels';
import type { Line } from './line';
import { zoneNamed } from './zones';

const LONGEST_NAME = 255;
const LONGEST_DELTA = 24;
const HOST_BYTES = new Uint8Array(256).map((_, byte) =>
  Number(/[\w.-]/.test(String.fromCharCode(byte))),
);

/** Reads any of journalctl's `short*` headers but the ISO one. Returns where it ends, or -1. */
export function scanJournalHeader(line: Line, at: number): number {
  const { bytes, stamp } = line;
  if (bytes[at] === OPEN_BRACKET) return scanMonotonic(line, at);

  let end = stamp.syslog(bytes, at, line.end);
  const isUnmistakable = end >= 0;
  if (end < 0 && isDigit(bytes[at]) && bytes[at + 10] === DOT) end = stamp.epoch(bytes, at);
  if (end < 0 && bytes[at + 3] === SPACE) end = scanFullDate(line, at + 4);
  return end < 0 ? -1 : scanAfterStamp(line, end, isUnmistakable);
}

/** Reads ` host tag[pid]: ` after the stamp just read, and takes the stamp if it is there. */
export function scanAfterStamp(line: Line, at: number, isUnmistakable = false): number {
  const end = scanHostAndTag(line, at, isUnmistakable);
  if (end < 0) return -1;
  line.time.takeEntry(line.stamp);
  // An offset shows the host's zone. None may only mean that the journal was printed in UTC.
  if (line.stamp.zone) line.time.zone = line.stamp.zone;
  return end;
}

/** `2026-12-01 12:07:21 UTC`, after the weekday. */
function scanFullDate(line: Line, at: number): number {
  const { bytes, stamp } = line;
  const end = stamp.iso(bytes, at);
  if (end < 0 || !Number.isNaN(stamp.zone)) return end;
  const zoneEnd = find(bytes, SPACE, end + 1, Math.min(line.end, end + 8));
  if (bytes[end] !== SPACE || zoneEnd <= end + 1) return -1;
  stamp.setZone(zoneNamed(line.name(end + 1, zoneEnd)));
  return zoneEnd;
}

/** `[  442.148212]`, or `[  442.148212 <    0.003167 >]` with the time since the last entry. */
function scanMonotonic(line: Line, at: number): number {
  const { bytes } = line;
  const start = skipSpaces(bytes, at + 1);
  const dot = skipDigits(bytes, start);
  if (dot === start || bytes[dot] !== DOT) return -1;
  const secondsEnd = skipDigits(bytes, dot + 1);
  const close = find(
    bytes,
    CLOSE_BRACKET,
    secondsEnd,
    Math.min(line.end, secondsEnd + LONGEST_DELTA),
  );
  if (close < 0 || (close > secondsEnd && bytes[secondsEnd] !== SPACE)) return -1;
  const end = scanHostAndTag(line, close + 1, false);
  if (end < 0) return -1;
  line.time.reset();
  line.time.entry = line.time.monotonic = Number(line.text(start, secondsEnd)) * 1000;
  return end;
}

function scanHostAndTag(line: Line, at: number, isUnmistakable: boolean): number {
  const { bytes } = line;
  if (bytes[at] !== SPACE) return -1;
  const limit = Math.min(line.end, at + 2 * LONGEST_NAME);
  let hostEnd = at + 1;
  while (hostEnd < limit && HOST_BYTES[bytes[hostEnd]!] === 1) hostEnd++;
  if (bytes[hostEnd] !== SPACE) return scanLoneTag(line, at + 1, limit, isUnmistakable);
  if (hostEnd === at + 1) return -1;

  const host = line.name(at + 1, hostEnd);
  // `<time> INFO server: ready` names no host.
  if (host.length <= LONGEST_LEVEL && levelNamed(host)) return -1;

  let end = scanTag(line, hostEnd + 1, limit, isUnmistakable || line.inJournal);
  // syslog has entries with no tag, such as `last message repeated 3 times`.
  if (end < 0 && isUnmistakable && line.inJournal) end = hostEnd + 1;
  if (end < 0) return -1;
  line.isJournalEntry = true;
  line.host = host;
  return end;
}

/** `--no-hostname` puts the tag straight after the time. */
function scanLoneTag(line: Line, at: number, limit: number, isUnmistakable: boolean): number {
  if (hasText(line.bytes, at, 'Trace[')) return -1;
  const end = scanTag(line, at, limit, isUnmistakable && line.inJournal);
  line.isJournalEntry = end >= 0;
  return end;
}

/** `kubelet[712]: ` */
function scanTag(line: Line, at: number, limit: number, mayLackPid: boolean): number {
  const { bytes } = line;
  let tagEnd = at;
  for (; tagEnd < limit; tagEnd++) {
    const byte = bytes[tagEnd];
    if (byte === OPEN_BRACKET || byte === COLON || byte === SPACE) break;
  }
  const hasPid = bytes[tagEnd] === OPEN_BRACKET;
  const colon = hasPid ? skipDigits(bytes, tagEnd + 1) + 1 : tagEnd;
  if (tagEnd === at || (hasPid && bytes[colon - 1] !== CLOSE_BRACKET)) return -1;
  const end = bytes[colon] === COLON ? line.afterField(colon + 1) : -1;
  if (end < 0) return -1;

  const tag = line.name(at, tagEnd);
  // The kernel's own `[1.5] usb 1-1: new device` has the same shape.
  if (!hasPid && !mayLackPid && tag !== 'kernel') return -1;
  // `<time> ERROR[12]: failed` names no program.
  if (tag.length <= LONGEST_LEVEL && levelNamed(tag) && !mayLackPid) return -1;
  line.tag = tag;
  if (tag.endsWith('.service') || tag.endsWith('.scope')) takeUnit(line, tag);
  if (hasPid) line.pid = tagEnd + 1;
  return end;
}

/** `-o with-unit` names the unit in place of the program, after `user@0.service/` for a user's. */
function takeUnit(line: Line, tag: string): void {
  const unit = tag.slice(tag.indexOf('/') + 1);
  if (unit === 'init.scope') line.tag = 'systemd';
  else [line.unit, line.tag] = [unit, unit.slice(0, unit.lastIndexOf('.'))];
}
