import type { Head } from '../format';
import type { Line } from './scan';
import { stripAnsi } from './scan/ansi';
import { COLON, find, hasText, SPACE } from './scan/bytes';
import { isManagerLine, MANAGER_STATEMENT } from './units';

const LONGEST_STATEMENT = 400;
const RESTART_COUNTER = /restart counter is at (\d+)/;

export function holdsManagerStatement({ text }: Head): boolean {
  return text.includes('.service: ') && MANAGER_STATEMENT.test(stripAnsi(text));
}

/** Finds systemd's own lines in what `journalctl -o cat` printed, which has no headers. */
export class BareEntries {
  /** `Starting DNS...` is believed only beside lines that no other program writes. */
  private isExpected: boolean;
  /** The only clock that such lines have. */
  private counter = NaN;

  constructor(head: Head) {
    this.isExpected = holdsManagerStatement(head);
  }

  /** Makes a journal entry of the line if it is the manager's. */
  claim(line: Line): void {
    if (line.isJournalEntry || line.syntax !== 'plain') return;
    if (line.end - line.payload > LONGEST_STATEMENT) return;
    if (!this.isExpected && !namesService(line)) return;
    const text = line.text(line.payload);
    this.isExpected ||= MANAGER_STATEMENT.test(text) || NAMED_JOB.test(text);
    if (!this.isExpected || !isManagerLine(text)) return;
    this.counter = Number(RESTART_COUNTER.exec(text)?.[1] ?? this.counter);
    line.isJournalEntry = true;
    line.tag = 'systemd';
    line.time.reset();
    line.time.entry = this.counter;
  }
}

const NAMED_JOB = /^Start(?:ing|ed) \S+\.service - /;

/** Spares nearly every line of a console log its decoding. */
function namesService({ bytes, payload, end }: Line): boolean {
  const space = find(bytes, SPACE, payload, end);
  if (bytes[space - 1] === COLON) return hasText(bytes, space - '.service:'.length, '.service');
  return hasText(bytes, payload, 'Start');
}
