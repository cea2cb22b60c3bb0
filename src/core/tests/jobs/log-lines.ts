import { stripAnsi } from '../../formats/documents';
import { decodeContent } from '../../formats/log/decode';
import { Line, scanText } from '../../formats/log/scan';
import { groupBy } from '../../model/collections';
import {
  Flag,
  type FullRecord,
  type Instant,
  type Position,
  wholeMessage,
} from '../../model/records';
import type { Store } from '../../store/store';

export interface LogLine extends Position {
  /** Without CI prefix, header or colour. */
  text: string;
  /** Null unless the line has a time of its own. */
  time: Instant | null;
  level?: string;
}

/** A failure is told at the end of its log, and clean-up seldom prints more than this after it. */
const MAX_LINES = 3000;
const MAX_LINE_LENGTH = 4000;
/** The job, step and time of `gh run view --log`, copied from a terminal that made its tabs spaces. */
const COPIED_PREFIX = /^(?:\S+(?: \S+){0,20} {2,}){2}\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z /;

export function splitRecord(record: FullRecord): LogLine[] {
  const { file, line, time, flags, level } = record;
  return wholeMessage(record)
    .split('\n')
    .map((text, index) => ({
      file,
      line: line + index,
      text: stripAnsi(text.slice(0, MAX_LINE_LENGTH)).replace(COPIED_PREFIX, '').trimEnd(),
      time: flags & Flag.borrowedTime ? null : time,
      level: index === 0 ? level : undefined,
    }));
}

const scanned = new Line(false);

/** A line of a log that a report quotes, as if it had been read from the log. */
export function parseLine(text: string, at: Position): LogLine[] {
  const { message } = decodeContent(scanText(scanned, text), '');
  return message
    .split('\n')
    .map((each) => ({ ...at, text: each, time: null, level: scanned.level }));
}

/** Lines `from` to `to` of a log, or the last of them if they are many. Blank ones are left out. */
export async function readStretch(
  store: Store,
  file: string,
  from: number,
  to: number,
): Promise<LogLine[]> {
  const records = await store.readLines(file, Math.max(from, to - MAX_LINES), to);
  return records.flatMap(splitRecord).filter(({ text }) => text !== '');
}

export function lastLineNumber(store: Store, file: string): number {
  return store.segments({ file }).at(-1)?.lines().at(-1) ?? 0;
}

export function readEnd(store: Store, file: string): Promise<LogLine[]> {
  return readStretch(store, file, 1, lastLineNumber(store, file));
}

/** For each log, its records that hold one of `phrases`, in line order. */
export async function findMarkers(
  store: Store,
  phrases: readonly string[],
): Promise<Map<string, FullRecord[]>> {
  const ids = await store.selectInFileOrder({ source: 'log', phrases });
  return groupBy(await store.read(ids), ({ file }) => file);
}
