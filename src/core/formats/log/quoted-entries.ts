import type { Line } from './scan';
import { scanInnerEnvelope } from './scan/envelopes';
import { scanHeader } from './scan/headers';

const MANAGER_TAG = Buffer.from(' systemd[1]: ');
const LONGEST_LEAD = 400;
const HEADER =
  /(?<![^\s:|])(?:[A-Z][a-z]{2} (?:[ \d]\d|\d{4}-\d\d-\d\d) |\d{4}-\d\d-\d\dT)\d\d:\d\d:\d\d\S{0,16} (?:[\w.-]{1,253} ){0,2}[\w.()-]{1,64}\[\d+\]: /;

/** Reads a journal's entry behind any text, such as a test's indentation or a provisioner's label. */
export function scanQuotedEntry(line: Line): boolean {
  const { bytes, message, end } = line;
  if (line.isJournalEntry || !mayQuote(line)) return false;
  const at = bytes
    .toString('latin1', message, Math.min(end, message + LONGEST_LEAD))
    .search(HEADER);
  const payload = at < 0 ? -1 : scanInnerEnvelope(line, message + at);
  if (payload < 0) return false;
  line.payload = payload;
  line.syntax = 'plain';
  scanHeader(line);
  return true;
}

function mayQuote({ syntax }: Line): boolean {
  return syntax === 'plain' || syntax === 'stamped';
}

/** Spares nearly every line the search: it runs from a line of systemd's for as long as entries follow. */
export class QuotedEntries {
  private isQuoting = false;
  private block: Buffer | undefined;
  private nextTag = -1;

  claim(line: Line): void {
    if (line.isJournalEntry) return;
    this.isQuoting =
      mayQuote(line) && (this.isQuoting || this.namesManager(line)) && scanQuotedEntry(line);
  }

  private namesManager({ bytes, payload, end }: Line): boolean {
    // A line that lost its colour codes has a buffer of its own.
    if (end === bytes.length) return bytes.includes(MANAGER_TAG, payload);
    if (bytes !== this.block || (this.nextTag >= 0 && this.nextTag < payload)) {
      this.block = bytes;
      this.nextTag = bytes.indexOf(MANAGER_TAG, payload);
    }
    return this.nextTag >= 0 && this.nextTag < end;
  }
}
