import type { Symptom } from '../model/faults';
import { medium, type Link } from './link';
import type { Scope } from './scope';
import type { Suspect } from './suspect';
import { beganDuring, failureTime, heldDuring, heldWhenFailed, outlastedWait } from './timing';
import type { Victim } from './victim';

const SILENT_COMMAND = /\b(?:kubectl|oc|helm)\b[^]*\bexit (?:status|code):? \d+\W*$/;
const NOTICE_MS = 2000;

/** Joins a test to the faults whose symptoms its failure shows. */
export function symptomLinks(victim: Victim, suspects: readonly Suspect[], scope: Scope): Link[] {
  if (victim.wantedError) return [];
  const links = suspects.flatMap((suspect): Link[] => {
    const { fault } = suspect;
    const shown = (fault.symptoms ?? []).filter((symptom) => shows(victim, symptom));
    if (shown.length === 0) return [];
    const monitored = shown.find(({ monitor }) => monitor);
    if (monitored) {
      const grounds = `The test checks for this very fault, and its failure shows ${monitored.shows}.`;
      return [{ suspect, confidence: 'high', basis: 'symptom', grounds }];
    }
    const isNear = isNearby(suspect, victim, scope);
    const isOnOtherNode = suspect.makers.some(({ by }) => by === 'folder') && !isNear;
    const symptom = shown.find(({ seenBy }) => seenBy === 'anyone' || isNear);
    if (!symptom || isOnOtherNode) return [];
    if (symptom.testName) {
      if (!symptom.testName.test(victim.test.name) || !beganDuring(fault, victim.test)) return [];
      const grounds = `The test's name and failure show ${symptom.shows}, and the fault began while it ran.`;
      return [{ suspect, confidence: 'medium', basis: 'symptom', grounds }];
    }
    const held = (symptom.looksBack ? heldDuring : heldWhenFailed)(fault, victim.test);
    if (held === false || (symptom.throughout && !outlastedWait(fault, victim.test))) return [];
    const grounds = held
      ? `The failure shows ${symptom.shows}, and the fault held when the ${victim.test.kind} failed.`
      : `The failure shows ${symptom.shows}. The run does not say whether the fault held just then.`;
    return [{ suspect, confidence: held ? 'high' : 'medium', basis: 'symptom', grounds }];
  });
  // Quotas of one name refuse in the same words in many namespaces.
  const nearRules = new Set(
    links
      .filter(({ suspect }) => isNearby(suspect, victim, scope))
      .map(({ suspect }) => suspect.rule),
  );
  return links.filter(
    ({ suspect }) => !nearRules.has(suspect.rule) || isNearby(suspect, victim, scope),
  );
}

/** A command failed and its words were lost, just as a request in the test's namespace was refused. */
export function silentCommandLinks(
  victim: Victim,
  suspects: readonly Suspect[],
  scope: Scope,
): Link[] {
  const { test, statement, waited } = victim;
  const failedAt = failureTime(test);
  if (waited || failedAt === null || !SILENT_COMMAND.test(statement)) return [];
  return suspects.flatMap((suspect) => {
    const refused = suspect.fault.turnedDown?.find(
      ({ namespace, time }) =>
        Math.abs(failedAt - time) <= NOTICE_MS && scope.worksIn(victim, namespace),
    );
    const grounds = `Its command failed just as a request in its namespace, ${refused?.namespace}, was refused.`;
    return refused ? medium(suspect, 'symptom', grounds) : [];
  });
}

function isNearby(suspect: Suspect, victim: Victim, scope: Scope): boolean {
  const { subjects } = suspect.fault;
  return (
    scope.madeBy(suspect, victim) ||
    subjects.some(({ namespace }) => scope.worksIn(victim, namespace))
  );
}

function shows({ test, statement }: Victim, { patterns, monitor }: Symptom): boolean {
  const whole = `${statement}\n${test.failure ?? ''}`;
  if (monitor) return monitor.test(test.name) && patterns.every((pattern) => pattern.test(whole));
  return patterns.every((pattern, index) => pattern.test(index === 0 ? statement : whole));
}
