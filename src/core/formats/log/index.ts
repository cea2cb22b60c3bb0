import type { Format } from '../format';
import { decodeLog } from './decode';
import { readLog } from './read';
import { Line, scanText } from './scan';

const line = new Line(false);

const log: Format = {
  name: 'log',
  recognises: () => true,
  read: readLog,
  decode: decodeLog,
  // A line with its own header and time continues nothing, and borrows nothing.
  startsRecord(text) {
    scanText(line, text);
    return (line.syntax !== 'plain' || line.isJournalEntry) && !Number.isNaN(line.time.value);
  },
};

export const logFormats: Format[] = [log];
