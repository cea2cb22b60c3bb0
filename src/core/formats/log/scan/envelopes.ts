import { parseObject } from '../json';
import { stripAnsi } from './ansi';
import { COLON, COMMA, OPEN_BRACE, OPEN_BRACKET, SPACE } from './bytes';
import { find, hasText, isDigit, skipSpaces } from './bytes';
import { scanAfterStamp, scanJournalHeader } from './journal-header';
import { levelNamed } from './levels';
import type { Line } from './line';

const LETTER_F = 0x46;
const LETTER_P = 0x50;
const LETTER_T = 0x54;
const JUJU_ENTITIES = ['unit-', 'machine-', 'controller-', 'application-'];

/** Takes off a runtime's, a journal's or kubectl's envelopes. Returns where the content starts. */
export function scanEnvelopes(line: Line, at: number): number {
  const { bytes } = line;
  const content = scanEnvelope(line, at);
  if (line.isJournalEntry || (content === at && line.bytes === bytes)) return content;
  const inner = scanInnerEnvelope(line, content);
  return inner < 0 ? content : inner;
}

/** A pod may print a node's journal, or a runtime's log file. */
export function scanInnerEnvelope(line: Line, at: number): number {
  const { bytes, stamp } = line;
  if (isKlog(bytes, at)) return -1;
  if (!isDigit(bytes[at]) || bytes[at + 10] !== LETTER_T) return scanJournalHeader(line, at);
  const stampEnd = stamp.iso(bytes, at);
  if (stampEnd < 0) return -1;
  const end = line.stream === '' ? scanCriTags(line, stampEnd + 1) : -1;
  if (end < 0) return scanAfterStamp(line, stampEnd);
  line.time.reset();
  line.time.take(stamp);
  return end;
}

/** `I0914 ` is the commonest start of all, and no month. */
function isKlog(bytes: Buffer, at: number): boolean {
  return (
    isDigit(bytes[at + 1]) &&
    isDigit(bytes[at + 4]) &&
    bytes[at + 5] === SPACE &&
    bytes[at] !== OPEN_BRACKET
  );
}

function scanEnvelope(line: Line, at: number): number {
  const { bytes } = line;
  let end: number;
  if (bytes[at] === OPEN_BRACE) end = scanDocker(line, at);
  else if (isDigit(bytes[at]) && bytes[at + 10] === LETTER_T) end = scanIso(line, at);
  else if (isKlog(bytes, at)) end = -1;
  else if ((end = scanJournalHeader(line, at)) < 0) end = scanJuju(line, at);
  return end < 0 ? at : end;
}

/** CRI, `short-iso`, rsyslog or `kubectl logs --timestamps`. */
function scanIso(line: Line, at: number): number {
  const { bytes, stamp } = line;
  const stampEnd = stamp.iso(bytes, at);
  const next = line.afterField(stampEnd);
  if (next < 0) return -1;
  let end = scanCriTags(line, next);
  if (end < 0 && (stamp.fractionDigits <= 6 || line.inJournal)) {
    end = scanAfterStamp(line, stampEnd);
    if (end >= 0) return end;
  }
  if (end < 0 && Number.isNaN(stamp.zone)) return -1;
  line.time.take(stamp);
  return end < 0 ? next : end;
}

/** `stderr F `, where more tags may follow the first after colons. */
function scanCriTags(line: Line, at: number): number {
  const { bytes } = line;
  const stream = hasText(bytes, at, 'stderr ')
    ? 'stderr'
    : hasText(bytes, at, 'stdout ') && 'stdout';
  const tag = at + 'stdout '.length;
  if (!stream || (bytes[tag] !== LETTER_F && bytes[tag] !== LETTER_P)) return -1;
  const end = line.afterField(
    bytes[tag + 1] === COLON ? find(bytes, SPACE, tag, line.end) : tag + 1,
  );
  if (end < 0) return -1;
  line.stream = stream;
  line.isFragment = bytes[tag] === LETTER_P;
  return end;
}

function scanDocker(line: Line, at: number): number {
  if (!opensDockerEntry(line, at)) return -1;
  const { log, stream, time } = parseObject(line.text(at)) ?? {};
  if (typeof log !== 'string' || typeof stream !== 'string') return -1;
  if (typeof time === 'string' && line.stamp.iso(Buffer.from(time), 0) >= 0) {
    line.time.take(line.stamp);
  }
  line.stream = stream === 'stderr' ? 'stderr' : 'stdout';
  line.isFragment = !log.endsWith('\n');
  const content = line.isFragment ? log : log.slice(0, log.endsWith('\r\n') ? -2 : -1);
  line.bytes = Buffer.from(stripAnsi(content));
  line.end = line.bytes.length;
  return 0;
}

/** Docker writes `log` first, but a tool that rewrote the file may have put `time` before it. */
function opensDockerEntry({ bytes, end }: Line, at: number): boolean {
  const isTimeFirst = hasText(bytes, at, '{"time":');
  const key = skipSpaces(bytes, (isTimeFirst ? Math.max(at, find(bytes, COMMA, at, end)) : at) + 1);
  return hasText(bytes, key, '"log":') || hasText(bytes, key, '"stream":');
}

/** `unit-etcd-0: 2022-11-08 14:01:31 INFO `, where the date may be missing. */
function scanJuju(line: Line, at: number): number {
  const { bytes, stamp } = line;
  if (!JUJU_ENTITIES.some((entity) => hasText(bytes, at, entity))) return -1;
  const space = find(bytes, SPACE, at, line.end);
  if (bytes[space - 1] !== COLON) return -1;
  const dated = stamp.iso(bytes, space + 1);
  const levelStart = line.afterField(dated < 0 ? stamp.clock(bytes, space + 1) : dated);
  const levelEnd = levelStart < 0 ? -1 : find(bytes, SPACE, levelStart, line.end);
  const level = levelEnd > levelStart ? levelNamed(line.name(levelStart, levelEnd)) : undefined;
  if (!level) return -1;
  if (dated < 0) line.time.clock = stamp.time;
  else line.time.take(stamp);
  line.level = level;
  line.tag = line.name(at, space - 1);
  if (line.tag.startsWith('machine-')) line.host = line.tag;
  return levelEnd + 1;
}
