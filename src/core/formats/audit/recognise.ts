import type { Head } from '../format';
import { provesAuditLog } from './event';
import { NEWLINE } from './json-bytes';
import { readPrefix, type EventListener, type EventParser } from './line-parser';
import { LineSplitter } from './split-lines';

export type ParserClass = new (listener: EventListener) => EventParser;

const EVENT_WORDS = /auditID|ResponseComplete|requestURI| AUDIT: id="/;
const MAX_BANNER_LINES = 8;
/** A log that only quotes an event here and there is not an audit log. */
const MIN_SHARE_OF_EVENTS = 1 / 3;
const ENOUGH_EVENTS = 10;

/** Tries a parser on the head. `opening` marks an event that may run on beyond it. */
export function holdsEvents(head: Head, Parser: ParserClass, opening?: RegExp): boolean {
  if (!mentionsEvents(head)) return false;
  const skipped = new Set<number>();
  let eventBytes = 0;
  let cleanEvents = 0;
  const parser = new Parser({
    skipLine: (line) => skipped.add(line),
    found({ event, line, length }) {
      if (!provesAuditLog(event)) return;
      eventBytes += length;
      if (!skipped.has(line)) cleanEvents++;
    },
  });
  for (const line of new LineSplitter().split({ bytes: head.bytes, offset: 0 })) {
    parser.push(line);
    if (cleanEvents >= ENOUGH_EVENTS && skipped.size <= MAX_BANNER_LINES) return true;
  }
  parser.end();
  if (cleanEvents === 0 && skipped.size <= MAX_BANNER_LINES && opensAnEvent(head, opening))
    return true;
  if (cleanEvents === 0) return false;
  return skipped.size <= MAX_BANNER_LINES || eventBytes >= head.bytes.length * MIN_SHARE_OF_EVENTS;
}

/** Each audit format asks this of every file in a run. */
const mentions = new WeakMap<Head, boolean>();

function mentionsEvents(head: Head): boolean {
  if (!mentions.has(head)) mentions.set(head, EVENT_WORDS.test(head.text));
  return mentions.get(head)!;
}

function opensAnEvent(head: Head, opening: RegExp | undefined): boolean {
  const text = head.bytes.toString('latin1');
  const at = opening ? text.search(opening) : -1;
  if (at < 0) return false;
  const lineStart = at === 0 ? 0 : head.bytes.lastIndexOf(NEWLINE, at - 1) + 1;
  return !readPrefix(head.bytes.subarray(lineStart, at)).isDamaged;
}
