import { stripVTControlCharacters } from 'node:util';
import { isEvent } from './event';
import { parseJson } from './json-bytes';
import {
  MAX_EVENT_BYTES,
  NOT_AN_EVENT,
  NOT_JSON,
  type EventListener,
  type EventParser,
} from './line-parser';
import type { Line } from './split-lines';

/** A string never spans lines, so a cut one ends with its line. */
const TOKEN = /"items"\s*:\s*\[|["{}[\]]/g;

interface OpenEvent {
  line: number;
  offset: number;
  depth: number;
  text: string;
}

/** Finds events in indented JSON, one at a time: documents in a row, an array, or an EventList. */
export class IndentedParser implements EventParser {
  private brackets: string[] = [];
  private open: OpenEvent | undefined;
  /** The depth at which an opening brace begins an event. */
  private eventDepth = 0;

  constructor(private readonly listener: EventListener) {}

  push(line: Line): void {
    const text = stripVTControlCharacters(line.bytes.toString()).replace(/^\0+/, '');
    if (text.startsWith('{') && this.brackets.at(-1) === '{') this.end();
    if (this.brackets.length === 0 && !/^\s*(?:\{|\[\s*(?:\{|$))/.test(text)) {
      if (text.trim() !== '') this.listener.skipLine(line.number, NOT_JSON);
      return;
    }
    let start = 0;
    TOKEN.lastIndex = 0;
    for (let match; (match = TOKEN.exec(text));) {
      const [token] = match;
      if (token === '"') {
        TOKEN.lastIndex = endOfString(text, match.index);
      } else if (token === '{') {
        if (!this.open && this.brackets.length === this.eventDepth) {
          this.open = { line: line.number, offset: line.offset, depth: this.eventDepth, text: '' };
          start = match.index;
        }
        this.brackets.push('{');
      } else if (token.endsWith('[')) {
        this.openArray(token !== '[');
      } else {
        this.close(line, text.slice(start, match.index + 1));
      }
    }
    if (this.open) this.open.text += text.slice(start);
    if (this.open && this.open.text.length > MAX_EVENT_BYTES) this.end();
  }

  end(): void {
    if (this.open) this.listener.skipLine(this.open.line, NOT_JSON);
    this.open = undefined;
    this.brackets = [];
    this.eventDepth = 0;
  }

  private openArray(isItems: boolean): void {
    const depth = this.brackets.length;
    if (depth === 0 || (isItems && depth === 1 && this.brackets[0] === '{')) {
      this.open = undefined;
      this.eventDepth = depth + 1;
    }
    this.brackets.push('[');
  }

  private close(line: Line, lastText: string): void {
    const { open, brackets } = this;
    brackets.pop();
    if (brackets.length < this.eventDepth) this.eventDepth = 0;
    if (open?.depth !== brackets.length) return;
    this.open = undefined;
    const event = parseJson(open.text + lastText);
    if (isEvent(event)) {
      const length = line.offset + line.bytes.length - open.offset;
      const text = JSON.stringify(event);
      this.listener.found({ event, line: open.line, offset: open.offset, length, text });
    } else {
      this.listener.skipLine(open.line, event === undefined ? NOT_JSON : NOT_AN_EVENT);
    }
  }
}

function endOfString(text: string, quote: number): number {
  let at = quote + 1;
  while (at < text.length && text[at] !== '"') at += text[at] === '\\' ? 2 : 1;
  return at + 1;
}
