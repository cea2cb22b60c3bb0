import { isSystemNamespace } from '../model/namespaces';
import { describeSubject } from '../model/subjects';
import type { Footprints } from '../tests/footprint';
import { medium, type Link } from './link';
import type { Suspect } from './suspect';
import { failureTime, heldWhenFailed } from './timing';
import type { Victim } from './victim';

const OPERATOR = /^(.{3,}?)-(?:operator|controller)(?:-controller)?(?:-manager)?$/;
const API_GROUP = /(?<![\w.-])[a-z\d-]+(?:\.[a-z\d-]+)+(?=\/v\d)/g;

/** With the operator under test down, nothing that a test asks of it comes about. */
export function operatorLinks({ test, waited, statement }: Victim, held: Suspect[]): Link[] {
  if (!waited) return [];
  const groups: string[] = statement.match(API_GROUP) ?? [];
  const origin = [test.classname, test.suite, ...test.citedSources.map(({ file }) => file)];
  const parts = `-${[...origin, ...groups]
    .join('-')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')}-`;
  return held.flatMap((suspect) => {
    const { ending, explains, symptoms = [] } = suspect.fault;
    if (ending === 'recovered' || explains === 'vaguely') return [];
    const stalled = symptoms.find((symptom) => symptom.seenBy === 'wait-in-group');
    if (stalled && groups.includes(stalled.group)) {
      const grounds = `The ${test.kind} waited for an object of ${stalled.group}, whose controller was being refused.`;
      return [medium(suspect, 'controller', grounds)];
    }
    for (const { subject } of suspect.faces) {
      const product = subject.kind === 'Deployment' && OPERATOR.exec(subject.name)?.[1];
      if (!product || !parts.includes(`-${product}-`)) continue;
      const grounds = `The ${test.kind} is one of ${product}'s, and timed out while its controller, ${describeSubject(subject)}, was down.`;
      return [medium(suspect, 'controller', grounds)];
    }
    return [];
  });
}

/** Every test relies on the cluster's own parts without naming them. */
export function controlPlaneLinks(
  { test, waited, objects, statement }: Victim,
  held: Suspect[],
  footprints: Footprints,
): Link[] {
  if (!waited) return [];
  return held.flatMap((suspect) => {
    const { symptoms = [], pauses = [], subjects } = suspect.fault;
    const stalls = symptoms.find((symptom) => symptom.seenBy === 'wait');
    if (!subjects[0] || !heldWhenFailed(suspect.fault, test)) return [];
    const what = describeSubject(subjects[0]);
    if (stalls && (stalls.waitsFor?.test(statement) ?? true)) {
      const grounds = `The ${test.kind} timed out while ${what} was down, and until it is back ${stalls.meanwhile}.`;
      return [medium(suspect, 'controller', grounds)];
    }
    const wasKnockedOut =
      objects.length === 0 &&
      isSystemNamespace(subjects[0].namespace ?? '') &&
      pauses.some(
        ({ from, to }) => footprints.aloneAt(from) === test && to >= (failureTime(test) ?? NaN),
      );
    const grounds = `${what}, a part of the cluster, went down while only this ${test.kind} ran, and was still held back when its wait ran out.`;
    return wasKnockedOut ? [medium(suspect, 'controller', grounds)] : [];
  });
}
