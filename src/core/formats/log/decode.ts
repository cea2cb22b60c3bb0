import type { Content } from '../../model/records';
import { parseBody } from './body';
import type { Fields } from './json';
import { scanQuotedEntry } from './quoted-entries';
import { Line, scanText } from './scan';
import { CLOSE_BRACKET, find, skipDigits } from './scan/bytes';

const first = new Line(false);
const next = new Line(false);

export function decodeLog(text: string): Content {
  const [head = '', ...rest] = text.split('\n');
  scanText(first, head);
  const own = first.message;
  const isQuotation = head.includes(']: ') && scanQuotedEntry(first);
  let more = '';
  let isCut = first.isFragment;
  for (const physical of rest) {
    scanText(next, physical);
    if (next.stream !== first.stream) continue;
    more += (isCut ? '' : '\n') + next.text(next.payload);
    isCut = next.isFragment;
  }
  const content = decodeContent(first, more);
  if (isQuotation) content.fields.quotedAfter = first.text(own, first.message);
  return content;
}

/** The content of a scanned line, with the text that continues it. */
export function decodeContent(line: Line, more: string): Content {
  const { message, fields } = parseBody(
    line.syntax,
    lastDrawn(line.text(line.message) + more).trimEnd(),
  );
  return { message, fields: { ...headerFields(line), ...fields } };
}

function headerFields(line: Line): Fields {
  const { bytes, pid, caller, end } = line;
  const fields: Fields = {};
  if (pid >= 0) fields.pid = Number(line.text(pid, skipDigits(bytes, pid)));
  const callerEnd = caller < 0 ? -1 : find(bytes, CLOSE_BRACKET, caller, end);
  if (callerEnd > caller) fields.caller = line.text(caller, callerEnd);
  if (line.stream) fields.stream = line.stream;
  return fields;
}

/** A lone carriage return redraws a line, as progress bars do. */
function lastDrawn(text: string): string {
  if (!text.includes('\r')) return text;
  return text
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n');
}
