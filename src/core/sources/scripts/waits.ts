import { sum } from '../../model/collections';
import { does, programName } from './actions';
import { failsOn } from './shell/assertions';
import type { Command } from './shell/flow';
import { secondsIn } from './shell/words';
import type { UnitScript } from './unit-script';
import type { Traced } from './traced';

/** How long a script gives a unit to reach `failed`. */
export interface Wait {
  check: Command;
  /** The start that sets the fault off. */
  trigger: Command;
  sec: number;
  /** The number to raise, and the seconds that each 1 of it adds. */
  bound: { text: Traced; worthSec: number } | null;
}

/** Waits whose length cannot be worked out are left out. */
export function findWaits(script: UnitScript): Wait[] {
  const waits = script.failedChecks().flatMap((check) => waitAt(script, check) ?? []);
  // The assertion after a polling loop is part of the same wait.
  return waits.filter(
    ({ trigger }, index) => waits.findIndex((each) => each.trigger === trigger) === index,
  );
}

export function sleptIn(commands: readonly Command[]): number | null {
  const sleeps = commands
    .filter((each) => programName(each) === 'sleep')
    .map(({ words }) => secondsIn(words[1]));
  return sleeps.includes(null) ? null : sum(sleeps as number[]);
}

function waitAt(script: UnitScript, check: Command): Wait | null {
  const trigger = script
    .before(check)
    .findLast((each) => does(each, script.unit.name, 'start', 'restart'));
  const loop = check.loops.at(-1);
  if (!trigger || (loop && trigger.loops.includes(loop) && !isOnlyShared(check, trigger)))
    return null;
  const polling = loop && !trigger.loops.includes(loop) ? loop : undefined;
  const between = script
    .after(trigger)
    .filter(
      (each) => script.before(check).includes(each) && !(polling && each.loops.includes(polling)),
    );
  const earlierSec = sleptIn(between);
  if (earlierSec === null || between.some(({ loops }) => loops.length > trigger.loops.length))
    return null;
  const wait = (sec: number, text: Traced | null | undefined): Wait => ({
    check,
    trigger,
    sec: earlierSec + sec,
    bound:
      text && Number(text.value) > 0
        ? { text, worthSec: (sec || earlierSec) / Number(text.value) }
        : null,
  });

  if (!polling) {
    const [only, other] = between.filter((each) => programName(each) === 'sleep');
    return only && failsOn(check.node) ? wait(0, other ? null : only.words[1]) : null;
  }
  if (polling.deadlineSec !== null) return wait(polling.deadlineSec, polling.bound);
  const passSec = sleptIn(script.commands.filter(({ loops }) => loops.includes(polling)));
  if (polling.passes !== null && passSec) return wait(polling.passes * passSec, polling.bound);
  return check.timeout ? wait(secondsIn(check.timeout)!, check.timeout) : null;
}

/** A loop over several faults holds both the start and the check, but does not retry the start. */
function isOnlyShared(check: Command, trigger: Command): boolean {
  return (
    check.loops.length === trigger.loops.length &&
    check.loops.at(-1)?.passes === null &&
    check.loops.at(-1)?.node.type === 'for_statement'
  );
}
