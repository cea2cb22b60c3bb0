import type { Content } from '../../model/records';
import type { Head, Sink } from '../format';
import { decodeContent } from '../log/decode';
import { parseObject, type Fields } from '../log/json';
import { Output, type Extent } from '../log/output';
import { Line, scanMessage, unwrap } from '../log/scan';
import { stripAnsi } from '../log/scan/ansi';
import type { Level } from '../log/scan/levels';
import { isManagerLine } from '../log/units';

const LEVEL_BY_PRIORITY = 'fatal fatal fatal error warning info info debug'.split(' ') as Level[];
const LATEST_MICROSECONDS = 1e16;
const decoded = new Line(true);

/** Writes entries that come as fields: from JSON, the export format or a binary journal. */
export class EntryOutput {
  private readonly output: Output;
  private readonly line = new Line(true);

  constructor(head: Head, sink: Sink) {
    this.output = new Output('journal', head, sink);
  }

  /** `text` is stored in the index, for an entry that the file's bytes would not give. */
  add(extent: Extent, entry: Fields, text?: string): void {
    const { line } = this;
    const message = scanEntry(line, entry);
    line.host = entryField(entry, '_HOSTNAME');
    line.tag = entryField(entry, 'SYSLOG_IDENTIFIER') ?? entryField(entry, '_COMM');
    // `--output-fields` may have left out who wrote it.
    line.tag ??= isManagerLine(message) ? 'systemd' : undefined;
    // All that a service prints has one priority, so the program's own level says more.
    line.level ??= LEVEL_BY_PRIORITY[Number(entryField(entry, 'PRIORITY'))];
    const unit =
      entryField(entry, 'UNIT') ??
      entryField(entry, 'USER_UNIT') ??
      entryField(entry, '_SYSTEMD_UNIT');
    this.output.add(extent, line, unit);
    if (text !== undefined) this.output.records.setText(text);
  }

  finish(): void {
    this.output.finish();
  }
}

export function isEntry(fields: Fields | undefined): fields is Fields {
  return fields !== undefined && ('__REALTIME_TIMESTAMP' in fields || 'MESSAGE' in fields);
}

/** The object in a line of JSON, whatever stands around it. */
export function parseJsonEntry(text: string): Fields | undefined {
  return parseObject(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
}

export function decodeJsonEntry(text: string): Content {
  const isBare = text.startsWith('{') && !text.includes('\x1b');
  return decodeEntry(parseJsonEntry(isBare ? text : text.split('\n').map(unwrap).join('')) ?? {});
}

export function decodeEntry(entry: Fields): Content {
  const message = scanEntry(decoded, entry);
  const content = decodeContent(decoded, '');
  const pid = entryField(entry, '_PID');
  const fields = {
    ...content.fields,
    ...entry,
    MESSAGE: message,
    ...(pid && { pid: Number(pid) }),
  };
  return { message: content.message, fields };
}

function scanEntry(line: Line, entry: Fields): string {
  const message = stripAnsi(entryField(entry, 'MESSAGE') ?? '').trimEnd();
  // journalctl also prefers the sender's own clock.
  const time = Number(
    entryField(entry, '_SOURCE_REALTIME_TIMESTAMP') ?? entryField(entry, '__REALTIME_TIMESTAMP'),
  );
  scanMessage(line, message, time >= 0 && time < LATEST_MICROSECONDS ? time : NaN);
  return message;
}

/** JSON gives a value that is not text as an array of bytes, and a repeated field as a list. */
function entryField(entry: Fields, key: string): string | undefined {
  let value = entry[key];
  if (Array.isArray(value) && typeof value[0] !== 'number') value = value[0];
  if (Array.isArray(value))
    return Buffer.from(
      Uint8Array.from(value, (byte) => (typeof byte === 'number' ? byte : 0)),
    ).toString();
  return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
}
