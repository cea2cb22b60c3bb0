import type { TestResult } from '../../../model/tests';
import type { RuleContext } from '../../unported';
import { SECOND } from '../records';
import { hasTimes, testsRunningAt } from '../test-times';
import { earliestRestart, type Exit, FIRST_DELAY_SEC, type Loop } from './loop';
import type { Victim } from './victims';
import { timedOut, type Wait, waitOf, waitToCover } from './waits';

/** A loop, and what it did to the tests. */
export interface Story {
  loop: Loop;
  victims: Victim[];
  /** The unbroken series of exits that held the first victim up, or else the last one. */
  series: Exit[];
  /** The earlier test during which the series began. */
  culprit: TestResult | undefined;
  /** The API was disturbed during the culprit, so it is more than a bystander. */
  culpritDidIt: boolean;
  wait: Wait | null;
  shortfallSec: number | null;
  /** Set only where waiting longer would have helped. */
  suggestedSec: number | null;
}

export async function tellStory(
  loop: Loop,
  victims: Victim[],
  { tests, store }: RuleContext,
): Promise<Story> {
  const { test, holdingExit, confidence } = victims[0] ?? {};
  const series = seriesUpTo(loop.exits, holdingExit);
  const beginsAtFirstExit = (series[0]?.delaySec ?? Infinity) <= FIRST_DELAY_SEC;
  const began = series.slice(0, 2).find(({ time }) => time !== null)?.time;
  const running = beginsAtFirstExit && began ? testsRunningAt(tests, began) : [];
  const isEarlier = running.length === 1 && test?.start && running[0]!.start < test.start;
  const culprit = isEarlier ? running[0] : undefined;
  const culpritDidIt = series.some(
    ({ outage }) => culprit && outage && outage.from >= culprit.start && outage.from <= culprit.end,
  );

  const wait = test ? await waitOf(test, store) : null;
  const restart = holdingExit ? earliestRestart(holdingExit) : null;
  const gapSec = restart && test?.end ? Math.round((restart - test.end) / SECOND) : 0;
  const delaySec = holdingExit?.delaySec ?? 0;
  const wouldHelp = !!holdingExit && wouldHaveStayedUp(loop, holdingExit);
  // It cannot have waited for longer than it ran.
  const waitedSec =
    wait?.seconds ?? (test && hasTimes(test) ? (test.end - test.start) / SECOND : NaN);
  // A container that dies at every start is in some back-off whenever a wait ends.
  const fellShort = gapSec > 0 && (wouldHelp || delaySec > waitedSec);
  const canSuggest = test && timedOut(test) && wouldHelp && confidence?.level !== 'low';
  return {
    loop,
    victims,
    series,
    culprit,
    culpritDidIt,
    wait,
    shortfallSec: fellShort ? gapSec : null,
    suggestedSec: canSuggest ? waitToCover(delaySec, waitedSec || 0, Math.max(0, gapSec)) : null,
  };
}

/** A delay that falls shows that the kubelet forgot the back-off, and a new series began. */
function seriesUpTo(exits: Exit[], last: Exit | undefined): Exit[] {
  const upTo = last ? exits.slice(0, exits.indexOf(last) + 1) : exits;
  const start = upTo.findLastIndex(
    ({ delaySec }, index) => delaySec !== null && delaySec < (upTo[index - 1]?.delaySec ?? 0),
  );
  return upTo.slice(Math.max(0, start));
}

function wouldHaveStayedUp(loop: Loop, exit: Exit): boolean {
  if (exit !== loop.exits.at(-1)) return false;
  if (loop.outcome === 'recovered') return true;
  const { reason, outage } = exit;
  if (outage?.kind === 'restart') return outage.to !== null;
  // To lose a lease it had to be working, so what stopped it came and may well have gone.
  return !!reason?.lostLease && reason.cause !== 'certificate';
}
