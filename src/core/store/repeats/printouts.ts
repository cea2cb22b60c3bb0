import type { RecordBatch } from '../../formats/format';
import type { Printout } from '../layout';

/** Entries are stamped by their senders, so they may be this far out of order. */
export const JITTER_MS = 2000;
/** Only a change of output mode, to one with a year or a date, moves the clock so far. */
const OTHER_CLOCK_MS = 366 * 86_400_000;
/** More than a blank line. */
const GAP_BYTES = 4;
/** Longer than one turn of a restart loop, and shorter than what `systemctl status` quotes. */
const TELLING_RUN = 8;
const LOOK_BACK_ROWS = 1000;

/** Splits a batch's journal entries wherever the journal starts over. */
export function findPrintouts(batch: RecordBatch): Printout[] {
  const { count } = batch;
  const [fingerprint, clock] = [batch.fingerprint!, batch.entryClock!];
  const printouts: Printout[] = [];
  let open: Printout | undefined;
  for (let row = 0; row < count; row++) {
    if (fingerprint[row] === 0) continue;
    if (!open || startsOver(batch, open, row)) {
      printouts.push((open = [row, row, Number.isNaN(clock[row]) ? null : clock[row]!]));
    }
    open[1] = row + 1;
  }
  return printouts;
}

function startsOver(batch: RecordBatch, [first, end]: Printout, row: number): boolean {
  const { offset, length, fingerprint, entryClock } = batch;
  const last = end - 1;
  const step = entryClock![row]! - entryClock![last]!;
  if (step < -JITTER_MS || step > OTHER_CLOCK_MS) return true;
  if (step < 0 && fingerprint![row] === fingerprint![first]) return true;
  const gap = Math.max(
    offset[row]! - offset[last]! - length[last]!,
    offset[last]! - offset[row]! - length[row]!,
  );
  if (gap <= GAP_BYTES || !(step <= 0)) return false;
  return step < 0 || (!Number.isNaN(batch.time[row]) && retellsSecond(batch, first, row));
}

/** The entries from `row` on were already told, in the same order and at the same time. */
function retellsSecond(batch: RecordBatch, first: number, row: number): boolean {
  const [fingerprint, clock] = [batch.fingerprint!, batch.entryClock!];
  const length = Math.min(TELLING_RUN, row - first);
  if (length < TELLING_RUN / 2 || row + length > batch.count) return false;
  const run = fingerprint.subarray(row, row + length);
  for (let at = row - length; at >= Math.max(first, row - LOOK_BACK_ROWS); at--) {
    if (fingerprint[at] === 0) continue;
    if (clock[at] !== clock[row]) return false;
    if (run.every((value, i) => value !== 0 && value === fingerprint[at + i])) return true;
  }
  return false;
}
