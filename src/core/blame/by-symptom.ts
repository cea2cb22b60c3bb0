import { once } from '../model/collections';
import type { Symptom } from '../model/faults';
import { monitorNamed } from '../model/monitors';
import type { FailedTest } from '../tests/failure/failed-test';
import { direct, medium, type Link } from './link';
import type { Scope } from './scope';
import type { TracedFault } from './traced-fault';
import { beganDuring, failureTime, heldDuring, heldWhenFailed, outlastedWait } from './timing';

const NOTICE_MS = 2000;

/** Joins a test to the faults whose symptoms its failure shows. */
export function symptomLinks(
  failed: FailedTest,
  tracedFaults: readonly TracedFault[],
  scope: Scope,
): Link[] {
  if (failed.wantedError) return [];
  const result = failed.test.status === 'flaky' ? 'flake' : 'fail';
  const shown = tracedFaults.flatMap((traced) => {
    const isNear = once(
      () =>
        scope.madeBy(traced, failed) ||
        traced.fault.subjects.some(({ namespace }) => scope.worksIn(failed, namespace)),
    );
    for (const symptom of traced.fault.symptoms ?? []) {
      const [link] = linkBySymptom(symptom, traced, failed, isNear, scope);
      if (link)
        return { link, fits: symptom.seenBy === 'monitor' ? symptom.result === result : isNear() };
    }
    return [];
  });
  // Quotas of one name refuse in the same words in many namespaces, and a monitor sees many shutdowns.
  const fitting = new Set(shown.flatMap(({ link, fits }) => (fits ? link.traced.rule : [])));
  return shown.flatMap(({ link, fits }) => (fits || !fitting.has(link.traced.rule) ? link : []));
}

function linkBySymptom(
  symptom: Symptom,
  traced: TracedFault,
  failed: FailedTest,
  isNear: () => boolean,
  scope: Scope,
): Link[] {
  const { test, statement } = failed;
  const { fault, makers } = traced;
  const whole = `${statement}\n${test.failure ?? ''}`;
  const isOnOtherNode = (): boolean => makers.some(({ by }) => by === 'folder') && !isNear();
  switch (symptom.seenBy) {
    case 'monitor':
    case 'measurement': {
      const isChecked =
        symptom.seenBy === 'monitor'
          ? symptom.result !== 'pass' && symptom.monitor === monitorNamed(test.name)
          : symptom.pattern.test(whole);
      const grounds = `The test checks for this very fault, and its failure shows ${symptom.shows}.`;
      return isChecked ? [{ traced, confidence: 'high', basis: 'symptom', grounds }] : [];
    }
    case 'provoker': {
      const fits = symptom.name.test(test.name) && symptom.pattern.test(statement);
      if (!fits || isOnOtherNode() || !beganDuring(fault, test)) return [];
      const grounds = `The test's name and failure show ${symptom.shows}, and the fault began while it ran.`;
      return [medium(traced, 'symptom', grounds)];
    }
    case 'command': {
      const { namespace, time } = symptom;
      const isJustThen = Math.abs((failureTime(test) ?? NaN) - time) <= NOTICE_MS;
      if (!isJustThen || !failed.isSilentCommand) return [];
      const isOwn = scope.worksIn(failed, namespace);
      if (!isOwn && !scope.ranAloneAt(failed, time)) return [];
      const grounds = isOwn
        ? `Its command failed just as a request in its namespace, ${namespace}, was refused.`
        : `A client's request was refused while only this ${test.kind} ran, just before it failed.`;
      return [medium(traced, 'symptom', grounds)];
    }
    case 'anyone':
    case 'nearby': {
      if (!symptom.patterns.every((each, at) => each.test(at === 0 ? statement : whole))) return [];
      if (isOnOtherNode() || (symptom.seenBy === 'nearby' && !isNear())) return [];
      if (symptom.held === 'throughout-its-wait' && !outlastedWait(fault, test)) return [];
      const held = (symptom.held === 'while-it-ran' ? heldDuring : heldWhenFailed)(fault, test);
      return direct(traced, 'symptom', `shows ${symptom.shows}`, test, held);
    }
    // These count only when nothing nearer does: see by-controller.ts.
    case 'wait':
    case 'wait-for-kind':
      return [];
  }
}
