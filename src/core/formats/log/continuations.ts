import type { Line } from './scan';
import { hasText, SPACE, TAB } from './scan/bytes';
import type { Syntax } from './scan/line';

/** A dump of every goroutine can run to megabytes; its rest becomes plain lines. */
const MOST_LINES = 2000;
const LONGEST_FRAME = 1000;
const GO_STACK =
  /^(?:goroutine \d+ .*\[.*\]:$|created by \S|\[signal |runtime stack:$|\.\.\..*frames elided|panic\(|[\w./@%-]+\.[\w.*()[\]{}%-]+\((?:0x|[{_]|\.\.\.|\)$))/;
/** zap prints frames with no arguments. */
const ZAP_FRAME = /^[\w/@%-]+\.[\w./@*()[\]%-]+$/;

/** Decides whether a line goes on with the record before it. */
export class Continuations {
  private syntax: Syntax = 'plain';
  private stream = '';
  private pod: string | undefined;
  private inValue = false;
  private inTraceback = false;
  private lines = 0;

  begin(line: Line): void {
    this.syntax = hasText(line.bytes, line.payload, 'goroutine ') ? 'panic' : line.syntax;
    // Each line of a journal is an entry, whatever the program meant.
    if (line.isJournalEntry) this.close();
    this.stream = line.stream;
    this.pod = line.pod;
    this.inValue = line.syntax === 'klog' && opensValue(line);
    this.inTraceback = false;
    this.lines = 1;
  }

  close(): void {
    this.syntax = 'plain';
  }

  accepts(line: Line): boolean {
    if (this.syntax === 'plain' || this.syntax === 'e2e') return false;
    if (line.syntax !== 'plain' && !this.inValue) return false;
    if (line.stream !== this.stream || line.pod !== this.pod || line.isJournalEntry) return false;
    return this.lines++ < MOST_LINES && this.continues(line);
  }

  private continues(line: Line): boolean {
    const { bytes, payload } = line;
    if (bytes[payload] === TAB) return true;
    if (this.inValue) {
      this.inValue = opensValue(line);
      return hasText(bytes, payload, ' >');
    }
    if (this.inTraceback) {
      // The first line that is not indented names the exception, and is the last.
      if (bytes[payload] !== SPACE) this.close();
      return true;
    }
    if (this.syntax === 'klog' && hasText(bytes, payload, 'Trace[')) return true;
    if (bytes[payload] === SPACE || line.end - payload > LONGEST_FRAME) return false;
    const text = line.text(payload);
    this.inTraceback = text === 'Traceback (most recent call last):';
    return (
      this.inTraceback ||
      GO_STACK.test(text) ||
      (this.syntax === 'zap-console' && ZAP_FRAME.test(text))
    );
  }
}

function opensValue({ bytes, end }: Line): boolean {
  return hasText(bytes, end - 2, '=<');
}
