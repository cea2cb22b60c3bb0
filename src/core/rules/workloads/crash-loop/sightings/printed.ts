import { Flag, type FullRecord, type Instant } from '../../../../model/records';
import { SECOND } from '../../records';

const AGE = /^(?:(\d+)d)?(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?$/;

/** Reads kubectl's `2d3h` or `4m7s`. */
export function ageSeconds(text = ''): number | null {
  const match = text === '' ? null : AGE.exec(text);
  if (!match) return null;
  return [86400, 3600, 60, 1].reduce(
    (total, unit, i) => total + unit * Number(match[i + 1] ?? 0),
    0,
  );
}

/** When a line of kubectl's output was printed, if the log stamps every line. */
export function printedAt({ time, flags }: FullRecord): Instant | null {
  return flags & Flag.borrowedTime ? null : time;
}

export function timeAgo(record: FullRecord, age: string | undefined): Instant | null {
  const [now, seconds] = [printedAt(record), ageSeconds(age)];
  return now === null || seconds === null ? null : now - seconds * SECOND;
}
