import type { Fault } from '../model/faults';
import type { RunTest } from '../tests/run-test';
import { failureTime } from './timing';

const ROUND_WAITS_SEC = [60, 120, 180, 300, 600, 900, 1200, 1800, 3600];
const START_UP_SEC = 60;
/** A kubelet restarts a container at its next sync after the back-off. */
const RESUME_LAG_MS = 15_000;

export interface Wait {
  waitSec: number | null;
  /** How much longer the pause that held at the failure went on. */
  shortfallSec: number | null;
  /** A round wait that covers the whole pause, and a start after it. */
  suggestedSec: number | null;
}

export function measureWait(test: RunTest, { pauses = [] }: Fault): Wait {
  const stated = test.parsed?.waitSec ?? null;
  const waitSec = stated !== null && stated > 5 ? Math.round(stated) : stated;
  const time = failureTime(test);
  const pause =
    time === null
      ? undefined
      : pauses.findLast(({ from, to }) => from <= time && time <= to + RESUME_LAG_MS);
  if (!pause || time === null) return { waitSec, shortfallSec: null, suggestedSec: null };
  const shortfallSec = Math.max(0, Math.round((pause.to - time) / 1000));
  const pauseSec = (pause.to - pause.from) / 1000;
  const needed = Math.max(pauseSec, (waitSec ?? 0) + shortfallSec) + START_UP_SEC;
  const suggestedSec =
    ROUND_WAITS_SEC.find((sec) => sec >= needed) ?? Math.ceil(needed / 600) * 600;
  return { waitSec, shortfallSec, suggestedSec };
}
