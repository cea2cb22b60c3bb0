import { stripVTControlCharacters } from 'node:util';
import { stringAt } from '../../model/collections';
import { unwrap } from '../log/scan';
import { isEvent, listedEvents, provesAuditLog, type AuditEvent } from './event';
import { COMMA, OPEN_BRACE, RETURN, parseJson, startOfLastObject } from './json-bytes';
import { isHostName } from './origin';
import type { Line } from './split-lines';

export interface FoundEvent {
  event: AuditEvent;
  line: number;
  offset: number;
  length: number;
  /** From the line's prefix. */
  node?: string;
  /** The event as JSON. */
  text: string;
  /** The bytes at `offset` are just that text, so it need not be stored. */
  isInPlace?: boolean;
}

export interface EventListener {
  found(event: FoundEvent): void;
  skipLine(line: number, cause: string): void;
}

/** What the readers of multi-line and legacy events have in common. */
export interface EventParser {
  push(line: Line): void;
  end(): void;
}

export const NOT_JSON = 'not valid JSON';
export const NOT_AN_EVENT = 'not an audit event';
export const MAX_EVENT_BYTES = 64 << 20;

const MAX_PREFIX_BYTES = 512;
/** What kubectl, a container runtime or a CI system puts before a line. */
const ENVELOPE = /^(?:\[[^\]]*\] )?(?:\d{4}-[\d:.TZ+-]{15,35} (?:std(?:out|err) F )?)? *$/;
const CRI_PREFIX = /^\d{4}-[\d:.TZ+-]{15,35} std(?:out|err) ([PF]) /;

interface Fragments {
  first: { line: number; offset: number };
  parts: Buffer[];
  size: number;
}

/** Reads any line of a JSON-lines audit log with `JSON.parse`, however it is wrapped or damaged. */
export class LineParser implements EventParser {
  private fragments: Fragments | undefined;

  constructor(private readonly listener: EventListener) {}

  push(line: Line): void {
    const { fragments } = this;
    if (fragments && line.number !== fragments.first.line + fragments.parts.length) this.end();
    if (this.takeCriFragment(line)) return;
    let bytes = trimmed(line.bytes);
    if (bytes.length === 0) return;
    // An array may be written one event to a line.
    if (bytes.at(-1) === COMMA && isEvent(parseJson(bytes.toString().slice(0, -1))))
      bytes = bytes.subarray(0, -1);
    const offset = line.offset + bytes.byteOffset - line.bytes.byteOffset;
    const text = bytes.toString();
    const data = parseJson(text);
    const place = { line: line.number, offset, length: bytes.length };
    if (isEvent(data)) this.listener.found({ ...place, event: data, text, isInPlace: true });
    else if (data === undefined) this.salvage({ bytes, offset, number: line.number });
    else this.unwrap(data, line);
  }

  end(): void {
    const { fragments } = this;
    this.fragments = undefined;
    fragments?.parts.forEach((_, at) =>
      this.listener.skipLine(fragments.first.line + at, NOT_JSON),
    );
  }

  /** A container runtime splits a long line into `P` parts and a final `F` part. */
  private takeCriFragment(line: Line): boolean {
    const match = CRI_PREFIX.exec(line.bytes.toString('latin1', 0, 64));
    if (!match || (match[1] === 'F' && !this.fragments)) return false;
    const end = line.bytes.length - (line.bytes.at(-1) === RETURN ? 1 : 0);
    const part = line.bytes.subarray(match[0].length, end);
    // The parts before a whole event are those of one that was cut.
    if (match[1] === 'F' && isEvent(parseJson(part.toString()))) return false;
    this.addFragment(line, part, match[1] === 'F');
    return true;
  }

  /** A webhook's batch, or an event that Docker or Azure Monitor quoted in a record of its own. */
  private unwrap(data: unknown, line: Line): void {
    const quoted = stringAt(data, 'log') ?? stringAt(data, 'properties', 'log');
    if (quoted !== undefined) {
      const isPart = stringAt(data, 'stream') !== undefined && !quoted.endsWith('\n');
      this.addFragment(line, Buffer.from(quoted), !isPart);
      return;
    }
    const events = listedEvents(data);
    if (events.length === 0) this.listener.skipLine(line.number, NOT_AN_EVENT);
    const place = { line: line.number, offset: line.offset, length: line.bytes.length };
    for (const event of events)
      this.listener.found({ ...place, event, text: JSON.stringify(event) });
  }

  private addFragment(line: Line, part: Buffer, isLast: boolean): void {
    const first = { line: line.number, offset: line.offset };
    const fragments = (this.fragments ??= { first, parts: [], size: 0 });
    fragments.parts.push(Buffer.from(part));
    fragments.size += part.length;
    if (!isLast && fragments.size < MAX_EVENT_BYTES) return;
    const text = Buffer.concat(fragments.parts).toString().trim();
    const event = parseJson(text);
    if (!isEvent(event)) return this.end();
    this.fragments = undefined;
    const length = line.offset + line.bytes.length - fragments.first.offset;
    this.listener.found({ ...fragments.first, length, event, text });
  }

  /** Takes whole events off the end of the line. What is left is a prefix, or a cut record. */
  private salvage({ bytes, offset, number: line }: Line): void {
    if (bytes.includes(0x1b) && this.takeColoured({ bytes, offset, number: line })) return;
    const events: FoundEvent[] = [];
    let rest = bytes;
    let end = bytes.length;
    for (let start; (start = startOfLastObject(bytes, end)) >= 0;) {
      const text = bytes.toString('utf8', start, end);
      const event = parseJson(text);
      if (!isEvent(event)) break;
      events.push({
        event,
        line,
        offset: offset + start,
        length: end - start,
        text,
        isInPlace: true,
      });
      rest = bytes.subarray(0, start);
      end = trimmedEnd(bytes, start);
    }
    const prefix = readPrefix(rest);
    if (events.length === 0 || prefix.isDamaged) this.listener.skipLine(line, NOT_JSON);
    for (const found of events.reverse()) {
      // A line may be cut just after a part of its body that has a verb of its own.
      if (!prefix.isDamaged || provesAuditLog(found.event))
        this.listener.found({ ...found, node: prefix.node });
    }
  }

  /** `jq -C` and `grep --color` put colour codes between tokens. */
  private takeColoured({ bytes, offset, number: line }: Line): boolean {
    const plain = stripVTControlCharacters(bytes.toString()).trim();
    const start = Math.max(0, plain.indexOf('{'));
    const text = plain.slice(start);
    const event = parseJson(text);
    const { node, isDamaged } = readPrefix(Buffer.from(plain.slice(0, start)));
    if (!isEvent(event) || isDamaged) return plain === '';
    this.listener.found({ event, line, offset, length: bytes.length, node, text });
    return true;
  }
}

export function isCriContinuation(line: string): boolean {
  const prefix = CRI_PREFIX.exec(line)?.[0];
  return (
    prefix !== undefined && !line.startsWith('{"kind":"Event","apiVersion":"audit', prefix.length)
  );
}

/** `oc adm node-logs` puts the node's name before each line. */
export function readPrefix(bytes: Buffer): { node?: string; isDamaged: boolean } {
  const brace = bytes.indexOf(OPEN_BRACE);
  const end = Math.min(brace < 0 ? bytes.length : brace, MAX_PREFIX_BYTES);
  const prefix = bytes.toString('utf8', 0, end).replace(/^[\0\s]+/, '');
  const isCut = end < bytes.length;
  const node = prefix.trimEnd();
  if (node !== prefix && isHostName(node)) return { node, isDamaged: isCut };
  return { isDamaged: isCut || !(ENVELOPE.test(prefix) || unwrap(prefix).trim() === '') };
}

/** Takes off white space and the NULs that truncating a log in place leaves. */
function trimmed(bytes: Buffer): Buffer {
  const end = trimmedEnd(bytes, bytes.length);
  let start = 0;
  while (start < end && isPadding(bytes[start])) start++;
  return bytes.subarray(start, end);
}

function trimmedEnd(bytes: Buffer, end: number): number {
  while (end > 0 && isPadding(bytes[end - 1])) end--;
  return end;
}

function isPadding(byte: number | undefined): boolean {
  return byte === 0 || byte === 0x20 || byte === 0x09 || byte === RETURN;
}
