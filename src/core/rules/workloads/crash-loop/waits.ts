import type { Instant } from '../../../model/records';
import type { TestResult } from '../../../model/tests';
import { parseGoDuration } from '../../../model/time';
import type { Store } from '../../../store/store';
import { SECOND } from '../records';

export interface Wait {
  seconds: number;
  /** Taken from how long nothing happened, since no text gives the number. */
  estimated: boolean;
}

const TIMED_OUT =
  /timed? ?out(?!=)|timeout(?:error|expired)|deadline exceeded|not ready in|max_wait|never (?:became|satisfied)|did not become|gave up waiting/i;
const AMOUNT = String.raw`((?:\d+(?:\.\d+)?(?:ms|s|m|h))+\b|\d+(?:\.\d+)?(?: ?(?:sec|min)[a-z]*)?)`;
/** Most telling first. A `?timeout=` in a URL is a request's, not the test's. */
const STATED = [
  `(?:timed? ?out|not ready|gave up)[^\\n]{0,120}?\\b(?:after|in|within):? ${AMOUNT}(?![\\w.]* (?:attempts|tries|retries))`,
  `(?:within|timeout of|waited|Timeout >) ?${AMOUNT}`,
  `--timeout[= ]["']?${AMOUNT}`,
  `[ (](?:timeout(?:_secs?|_seconds)?|max_wait) ?= ?${AMOUNT}(?= ?[,)\\n]|$)`,
].map((pattern) => new RegExp(pattern, 'i'));
const ROUND_WAITS_SEC = [60, 120, 180, 300, 600, 900, 1200, 1800, 3600];
const START_UP_SEC = 60;
const LINES_BACK = 6;

export function timedOut({ failure }: TestResult): boolean {
  return TIMED_OUT.test(failure ?? '');
}

export async function waitOf(test: TestResult, store: Store): Promise<Wait | null> {
  if (!timedOut(test)) return null;
  for (const pattern of STATED) {
    const seconds = secondsOf(pattern.exec(test.failure ?? '')?.[1] ?? '');
    if (seconds) return { seconds, estimated: false };
  }
  return test.kind === 'step' ? silenceBefore(test, store) : roundWait(test.start, test.end);
}

function secondsOf(amount: string): number {
  const seconds = parseGoDuration(amount) ?? parseFloat(amount) * (/min/i.test(amount) ? 60 : 1);
  // Gomega prints the time that passed, as in `120.001s`.
  return seconds > 5 ? Math.round(seconds) : seconds;
}

/** `kubectl wait` prints nothing until it gives up. */
async function silenceBefore({ file, line }: TestResult, store: Store): Promise<Wait | null> {
  const lines = await store.readLines(file, line - LINES_BACK, line);
  const index = lines.findLastIndex(({ message }) => TIMED_OUT.test(message));
  return roundWait(lines[index - 1]?.time, lines[index]?.time);
}

/** People choose round timeouts. */
function roundWait(from?: Instant | null, to?: Instant | null): Wait | null {
  if (!from || !to) return null;
  const silenceSec = (to - from) / SECOND;
  const seconds = Math.round(silenceSec / 30) * 30;
  const over = silenceSec - seconds;
  return seconds > 0 && over > -1 && over < 3 ? { seconds, estimated: true } : null;
}

/** A round wait that covers a whole back-off begun at any time in it, and the start after it. */
export function waitToCover(delaySec: number, waitSec: number, shortfallSec: number): number {
  const needed = Math.max(delaySec, waitSec + shortfallSec) + START_UP_SEC;
  return ROUND_WAITS_SEC.find((seconds) => seconds >= needed) ?? Math.ceil(needed / 600) * 600;
}
