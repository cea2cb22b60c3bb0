import type { Symptom } from '../model/faults';
import { monitorNamed } from '../model/monitors';
import type { FailedTest } from '../tests/failure/failed-test';
import type { Link } from './link';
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
    const isNear =
      scope.madeBy(traced, failed) ||
      traced.fault.subjects.some(({ namespace }) => scope.worksIn(failed, namespace));
    for (const symptom of traced.fault.symptoms ?? []) {
      const link = linkBySymptom(symptom, traced, failed, isNear, scope);
      const agrees = symptom.seenBy === 'monitor' && symptom.result === result;
      if (link) return { link, fit: Number(isNear) + 2 * Number(agrees) };
    }
    return [];
  });
  // Quotas of one name refuse in the same words in many namespaces, and a monitor sees many shutdowns.
  const bestFit = new Map<string, number>();
  for (const { link, fit } of shown)
    bestFit.set(link.traced.rule, Math.max(fit, bestFit.get(link.traced.rule) ?? 0));
  return shown.flatMap(({ link, fit }) => (fit === bestFit.get(link.traced.rule) ? link : []));
}

function linkBySymptom(
  symptom: Symptom,
  traced: TracedFault,
  failed: FailedTest,
  isNear: boolean,
  scope: Scope,
): Link | null {
  const { test, statement } = failed;
  const { fault } = traced;
  const whole = `${statement}\n${test.failure ?? ''}`;
  const isOnOtherNode = !isNear && traced.makers.some(({ by }) => by === 'folder');
  const link = (confidence: Link['confidence'], grounds: string): Link => ({
    traced,
    confidence,
    basis: 'symptom',
    grounds,
  });
  switch (symptom.seenBy) {
    case 'monitor':
    case 'measurement': {
      const isChecked =
        symptom.seenBy === 'monitor'
          ? symptom.result !== 'pass' && symptom.monitor === monitorNamed(test.name)
          : symptom.pattern.test(whole);
      if (!isChecked) return null;
      return link(
        'high',
        `The test checks for this very fault, and its failure shows ${symptom.shows}.`,
      );
    }
    case 'provoker': {
      const fits = symptom.name.test(test.name) && symptom.pattern.test(statement);
      if (!fits || isOnOtherNode || !beganDuring(fault, test)) return null;
      return link(
        'medium',
        `The test's name and failure show ${symptom.shows}, and the fault began while it ran.`,
      );
    }
    case 'command': {
      const { namespace, time } = symptom;
      const isJustThen = Math.abs((failureTime(test) ?? NaN) - time) <= NOTICE_MS;
      if (!isJustThen || !failed.isSilentCommand || !scope.worksIn(failed, namespace)) return null;
      return link(
        'medium',
        `Its command failed just as a request in its namespace, ${namespace}, was refused.`,
      );
    }
    case 'anyone':
    case 'nearby': {
      if (isOnOtherNode || (symptom.seenBy === 'nearby' && !isNear)) return null;
      if (!symptom.patterns.every((each, at) => each.test(at === 0 ? statement : whole)))
        return null;
      if (symptom.held === 'throughout-its-wait' && !outlastedWait(fault, test)) return null;
      const held = (symptom.held === 'while-it-ran' ? heldDuring : heldWhenFailed)(fault, test);
      if (held === false) return null;
      const shows = `The failure shows ${symptom.shows}`;
      return held
        ? link('high', `${shows}, and the fault held when the ${test.kind} failed.`)
        : link('medium', `${shows}. The run does not say whether the fault held just then.`);
    }
    // These count only when nothing nearer does: see by-controller.ts.
    case 'wait':
    case 'wait-in-group':
      return null;
  }
}
