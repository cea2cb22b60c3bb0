import type { Severity } from '../../model/findings';
import type { TestResult } from '../../model/tests';
import type { RuleContext } from '../unported';
import type { LeaseLoss } from '../workloads/leases/find';
import { rangeOf } from './drawing';
import { expectationOf } from './expectation';
import { hasFailed, liesUnder, mentions, mentionsUnit, testOwning } from './lanes';
import { downAt, type Life } from './lives';
import type { Loop } from './loop';

/** Without these a node cannot become ready, whatever the test that waited for it says. */
const NODE_UNITS = /^(?:kubelet|containerd|crio)\.service$/;
const NODE_TROUBLE = /\bnodes?\b.{0,80}\b(?:ready|notready|join|regist)/i;
const ABOUT_RESTARTS = /\b(?:restart|start[- ]limit|failed state|activating|NRestarts)/i;
/** Crashes further apart than this are separate faults, between which the unit did its job. */
const LONGEST_HARMFUL_CYCLE_SEC = 600;
/** A program exits this soon after it loses its lease. */
const EXIT_TAKES_MS = 5000;

/** The failed tests that a loop explains. Being in the same run is not enough. */
export function testsExplained(loop: Loop, { tests, store }: RuleContext): TestResult[] {
  const owner = testOwning(loop.events[0]!.record.file, tests);
  if (owner) return hasFailed(owner) && fitsFailure(loop, owner) ? [owner] : [];
  return tests.filter((test) => {
    if (!hasFailed(test) || !mentionsUnit(test, loop.unit) || !mayOverlap(loop, test)) return false;
    const failure = test.failure ?? '';
    const isAboutIt =
      mentions(failure, loop.unit) ||
      expectationOf(test)?.units.includes(loop.unit) ||
      (loop.host !== null && mentions(failure, loop.host));
    return (
      isAboutIt && fitsFailure(loop, test) && !store.files.some(({ path }) => liesUnder(path, test))
    );
  });
}

/** The lost leases that began a loop or ended most of its starts. One among many exits is no cause. */
export function lossesBehind(
  { unit, host, lives, looped }: Loop,
  losses: LeaseLoss[],
): LeaseLoss[] {
  const own = losses.filter(({ lost }) => lost.unit === unit && (lost.node ?? host) === host);
  const lossOf = (life?: Life): LeaseLoss | undefined => {
    const down = life && downAt(life);
    return down ? own.find(({ time }) => Math.abs(down - time) <= EXIT_TAKES_MS) : undefined;
  };
  const found = looped.flatMap((life) => lossOf(life) ?? []);
  // The steady run that ended as the loop began is no part of it.
  const first = lossOf(lives[lives.indexOf(looped[0]!) - 1]) ?? lossOf(looped[0]);
  if (first) return [first, ...found];
  return found.length * 2 >= looped.length ? found : [];
}

export function severityOf(loop: Loop, explained: TestResult[], context: RuleContext): Severity {
  if (explained.some(({ status, informing }) => status === 'failed' && !informing)) return 'error';
  const isByDesign = loop.mode === 'clean-exit' || loop.mode === 'runtime-limit';
  if (isByDesign && loop.refusals.length === 0) return 'info';
  return isBrokenAtEnd(loop) && !wasTolerated(loop, context) ? 'error' : 'warning';
}

function isBrokenAtEnd({ outcome, beforeBoot, lives, cycleSec, automaticRestarts }: Loop): boolean {
  if (beforeBoot || outcome === 'recovered') return false;
  if (outcome === 'stopped-by-limit') return true;
  const isRapid = (cycleSec ?? 0) <= LONGEST_HARMFUL_CYCLE_SEC;
  return (
    isRapid &&
    automaticRestarts.length > 2 &&
    !lives.at(-1)?.stopRequest &&
    !!lives.at(-1)?.automatic
  );
}

function wasTolerated(loop: Loop, { tests, job }: RuleContext): boolean {
  const owner = testOwning(loop.events[0]!.record.file, tests);
  return owner ? owner.status !== 'failed' : /^(?:success|passed)/i.test(job.result ?? '');
}

function fitsFailure(loop: Loop, test: TestResult): boolean {
  const failure = test.failure ?? '';
  const expectation = expectationOf(test);
  const isNamed = mentionsUnit(test, loop.unit);
  if (expectation && (isNamed || (expectation.state !== null && loop.outcome !== 'recovered')))
    return true;
  if (loop.outcome === 'recovered' || loop.beforeBoot) {
    const isAboutItsRestarts = (line: string): boolean =>
      ABOUT_RESTARTS.test(line) && mentionsUnit({ ...test, failure: line }, loop.unit);
    return failure.split('\n').some(isAboutItsRestarts);
  }
  if (loop.mode === 'clean-exit' && loop.refusals.length === 0 && !ABOUT_RESTARTS.test(failure))
    return false;
  return isNamed || (NODE_UNITS.test(loop.unit) && NODE_TROUBLE.test(failure));
}

function mayOverlap(loop: Loop, { start, end, timesEstimated }: TestResult): boolean {
  const range = rangeOf(loop);
  if (!range || start === null || end === null || timesEstimated) return true;
  return range.from <= end && (loop.outcome !== 'recovered' || loop.recovery!.start.clock >= start);
}
