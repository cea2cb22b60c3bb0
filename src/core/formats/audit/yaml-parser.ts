import { stripVTControlCharacters } from 'node:util';
import { parseYaml } from '../documents/syntax/yaml';
import { isEvent, listedEvents } from './event';
import { MAX_EVENT_BYTES, NOT_AN_EVENT, type EventListener, type EventParser } from './line-parser';
import type { Line } from './split-lines';

const NOT_YAML = 'not valid YAML';
const FIRST_LINE =
  /^ *(?:- +)?(?:kind|apiVersion|metadata|annotations|level|auditID|stage|verb|requestURI|user):(?: |$)/;

interface OpenEvent {
  line: number;
  offset: number;
  end: number;
  lines: string[];
}

/** Finds events in YAML, one at a time: documents in a row, a sequence, or an EventList. */
export class YamlParser implements EventParser {
  private open: OpenEvent | undefined;
  private inList = false;
  /** What begins an item of the list, with its indent. */
  private itemMark: string | undefined;

  constructor(private readonly listener: EventListener) {}

  push(line: Line): void {
    const text = stripVTControlCharacters(line.bytes.toString()).replace(/^\0+/, '').trimEnd();
    if (/^(?:---|\.\.\.)(?: |$)/.test(text)) return this.end();
    if (/^\s*(?:#|$)/.test(text) && !this.open) return;
    if (text === 'items:') {
      this.open = undefined;
      this.inList = true;
      return;
    }
    if (!this.open) this.itemMark ??= /^ *- /.exec(text)?.[0];
    const startsItem = this.itemMark !== undefined && text.startsWith(this.itemMark);
    if (startsItem || (this.inList && /^\w/.test(text))) this.closeEvent();
    if (!this.open && !startsItem) {
      if (this.inList) return;
      if (!FIRST_LINE.test(text)) return this.listener.skipLine(line.number, NOT_YAML);
    }
    const open = (this.open ??= { line: line.number, offset: line.offset, end: 0, lines: [] });
    open.lines.push(text);
    open.end = line.offset + line.bytes.length;
    if (open.end - open.offset > MAX_EVENT_BYTES) this.closeEvent();
  }

  end(): void {
    this.closeEvent();
    this.inList = false;
    this.itemMark = undefined;
  }

  private closeEvent(): void {
    const { open } = this;
    if (!open) return;
    this.open = undefined;
    const whole = parseLines(open.lines);
    // A download that stopped early spoils only the last line.
    const data = whole ?? parseLines(open.lines.slice(0, -1));
    if (data && !whole) this.listener.skipLine(open.line + open.lines.length - 1, NOT_YAML);
    const events = isEvent(data) ? [data] : listedEvents(data);
    if (events.length === 0) this.listener.skipLine(open.line, data ? NOT_AN_EVENT : NOT_YAML);
    const place = { line: open.line, offset: open.offset, length: open.end - open.offset };
    for (const event of events)
      this.listener.found({ ...place, event, text: JSON.stringify(event) });
  }
}

function parseLines(lines: string[]): unknown {
  try {
    return parseYaml(lines.join('\n'));
  } catch {
    return undefined;
  }
}
