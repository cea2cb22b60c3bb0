import { uniqueBy } from '../../model/collections';
import { Flag, type FullRecord } from '../../model/records';

/** A log that was printed twice into one file has the same words at the same fraction of a second. */
export function withoutReprints(records: readonly FullRecord[]): FullRecord[] {
  return uniqueBy(records, ({ id, source, file, time, flags, text }) =>
    source === 'log' && time !== null && time % 1000 !== 0 && !(flags & Flag.borrowedTime)
      ? `${file}\n${text}`
      : id,
  );
}
