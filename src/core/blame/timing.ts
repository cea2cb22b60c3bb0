import type { Fault } from '../model/faults';
import type { Instant } from '../model/records';
import { STAMP_MS } from '../model/time';
import type { RunTest } from '../tests/run-test';
import { chainFrom, type TracedFault } from './traced-fault';

/** Clocks differ a little, and a client notices a little late. */
const SLACK_MS = 5000;
const ESTIMATE_SLACK_MS = 60_000;
/** A kubelet or scheduler repeats a complaint at least every five minutes while it holds. */
const SILENCE_MS = 360_000;

export function failureTime({ parsed, end }: RunTest): Instant | null {
  return parsed?.time ?? end;
}

/** Null where the run does not say. */
export function heldAt(fault: Fault, time: Instant | null, slack = SLACK_MS): boolean | null {
  const { range, periods, ending, sharpStart } = fault;
  if (!range || time === null) return ending === 'recovered' ? false : null;
  if (time < range.from - (sharpStart ? 0 : slack)) return false;
  if (periods?.some(({ from, to }) => time >= from - slack && time <= to + slack)) return true;
  if (periods && time < range.to) return false;
  if (ending === 'lasted') return true;
  return time <= range.to + slack + silenceMs(fault);
}

function silenceMs({ ending, silenceSec = SILENCE_MS / 1000 }: Fault): number {
  return ending === 'unknown' ? silenceSec * 1000 : 0;
}

export function heldWhenFailed(fault: Fault, test: RunTest): boolean | null {
  const time = failureTime(test);
  const held = heldAt(fault, time, test.timesEstimated ? ESTIMATE_SLACK_MS : SLACK_MS);
  const { range, ending } = fault;
  // However rough the times, a moment's trouble does not account for a long wait.
  const isOver = ending === 'recovered' && (range?.to ?? NaN) + SLACK_MS < (time ?? NaN);
  if (
    held &&
    isOver &&
    range &&
    range.to - range.from < (1000 * (test.durationSec ?? 0)) / 2 - SLACK_MS
  )
    return false;
  if (held !== false || !range || test.start === null || test.end === null) return held;
  // The test's own clean-up removes the subject, and a report may give only the time after that.
  const mayBeCleanUp =
    ending === 'removed' && test.kind === 'test' && (test.parsed?.time ?? test.end) === test.end;
  return mayBeCleanUp && range.to >= test.start && range.to <= test.end;
}

/** Whether the fault held at any time while the test ran. */
export function heldDuring(fault: Fault, test: RunTest): boolean | null {
  const { range } = fault;
  if (!range || test.start === null || test.end === null || test.timesEstimated) return null;
  return range.from <= test.end && (fault.ending === 'lasted' || range.to >= test.start);
}

/** A script's clock and a log's differ by its polling interval. */
export function outlastedWait({ range }: Fault, { parsed }: RunTest): boolean {
  return !range || range.to - range.from >= 0.9 * (parsed?.waitSec ?? 0) * 1000;
}

/** For how long the fault held while the test ran. */
export function timeHeldInTest({ fault, makers, born }: TracedFault, test: RunTest): number {
  const end = failureTime(test);
  if (!fault.range || test.start === null || end === null) return 0;
  // What a test made cannot be older than the test, so the difference is an error of the clocks.
  const isOwn = makers.some((maker) => maker.test === test);
  const shift = isOwn && born !== null ? Math.max(0, test.start - born) : 0;
  const to =
    fault.ending === 'recovered' || fault.ending === 'removed' ? fault.range.to + shift : end;
  return Math.min(to, end) - Math.max(fault.range.from + shift, test.start);
}

/** What was made, or brought about, only as a wait ran out is not why it did. Stamps are cut to whole seconds. */
export function cameAfterWait(traced: TracedFault, test: RunTest): boolean {
  const { born, fault } = traced;
  const end = failureTime(test);
  const isExact = !test.timesEstimated || (test.driftMs ?? Infinity) < SLACK_MS;
  const hadTime = end !== null && end - (test.start ?? end) > SLACK_MS;
  if (!isExact || !hadTime) return false;
  const wasTriggeredLater =
    (fault.range?.from ?? 0) > end &&
    chainFrom(traced).some((each) => each.fault.triggers?.some(({ time }) => (time ?? 0) > end));
  // A static pod's fault may be older than the object that now bears its name.
  return (
    wasTriggeredLater ||
    (born !== null && Math.min(born, fault.range?.from ?? born) > end - STAMP_MS)
  );
}

export function beganDuring({ range }: Fault, test: RunTest): boolean {
  return isDuring(range?.from ?? null, test);
}

export function isDuring(time: Instant | null, test: RunTest): boolean {
  const end = failureTime(test);
  if (time === null || test.start === null || end === null) return false;
  return time >= test.start - (test.timesEstimated ? ESTIMATE_SLACK_MS : SLACK_MS) && time <= end;
}

/** Whether `cause` held at some time while `effect` did. */
export function overlaps(cause: Fault, effect: Fault): boolean {
  if (!cause.range || !effect.range) return cause.ending !== 'recovered';
  if (effect.periods) {
    return effect.periods.some((range) =>
      overlaps(cause, { ...effect, range, periods: undefined }),
    );
  }
  if (cause.periods) {
    const last = cause.periods.at(-1);
    return cause.periods.some((range) => {
      const ending = range === last ? cause.ending : 'recovered';
      return overlaps({ ...cause, range, ending, periods: undefined }, effect);
    });
  }
  // What passed cannot be why the effect still lasts long after.
  const afterMs = cause.commonplace ? ESTIMATE_SLACK_MS : SILENCE_MS;
  if (cause.ending === 'recovered') {
    const wasOverBefore = effect.ending === 'lasted' && cause.range.to <= effect.range.from;
    if (effect.range.to > cause.range.to + afterMs || (cause.commonplace && wasOverBefore))
      return false;
  }
  const effectEnd = effect.ending === 'lasted' ? Infinity : effect.range.to + silenceMs(effect);
  const from = Math.max(cause.range.from, effect.range.from);
  return from <= effectEnd + SLACK_MS && heldAt(cause, from) === true;
}
