import { builtInKind, kindKey } from '../cluster/identity/kinds';
import { isSystemNamespace } from '../model/namespaces';
import { describeSubject } from '../model/subjects';
import type { FailedTest } from '../tests/failure/failed-test';
import type { Footprints } from '../tests/footprint';
import { medium, type Link } from './link';
import type { Scope } from './scope';
import type { TracedFault } from './traced-fault';
import { beganDuring, failureTime, heldWhenFailed } from './timing';

const OPERATOR = /^(.{3,}?)-(?:operator|controller)(?:-controller)?(?:-manager)?$/;

/** With the operator under test down, nothing that a test asks of it comes about. */
export function operatorLinks(
  { test, waited, objects, apiGroups: groups }: FailedTest,
  held: TracedFault[],
): Link[] {
  if (!waited) return [];
  const origin = [test.classname, test.suite, ...test.citedSources.map(({ file }) => file)];
  const parts = `-${[...origin, ...groups]
    .join('-')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')}-`;
  const custom = objects.find(({ kind }) => kind && !builtInKind(kindKey(kind)))?.kind;
  return held.flatMap((traced) => {
    const { ending, explains } = traced.fault;
    if (ending === 'recovered' || explains === 'vaguely') return [];
    for (const { subject } of traced.aliases) {
      const product = subject.kind === 'Deployment' && OPERATOR.exec(subject.name)?.[1];
      const isOwn = parts.includes(`-${product}-`);
      if (!product || !(isOwn || (custom && beganDuring(traced.fault, test)))) continue;
      const grounds = isOwn
        ? `The ${test.kind} is one of ${product}'s, and timed out while its controller, ${describeSubject(subject)}, was down.`
        : `The ${test.kind} waited for its ${custom}, and the controller ${describeSubject(subject)} went down meanwhile.`;
      return [medium(traced, 'controller', grounds)];
    }
    return [];
  });
}

/** A controller that is refused a kind leaves whoever waits for such an object waiting. */
export function refusedKindLinks(
  failed: FailedTest,
  faults: readonly TracedFault[],
  scope: Scope,
): Link[] {
  const { test, waited, apiGroups, objects, possibleObjects } = failed;
  return faults.flatMap((traced) => {
    const refused = traced.fault.symptoms?.find((symptom) => symptom.seenBy === 'wait-for-kind');
    if (!waited || !refused || heldWhenFailed(traced.fault, test) === false) return [];
    const { kind, group, namespace } = refused;
    const named = [...objects, ...(group ? possibleObjects : [])];
    const isAwaited =
      named.some((each) => kindKey(each.kind ?? '') === kindKey(kind)) ||
      (!!group && apiGroups.includes(group));
    if (!isAwaited || (namespace && !scope.worksIn(failed, namespace))) return [];
    const grounds = `The ${test.kind} waited for an object of ${group ?? `the kind ${kind}`}, whose controller was being refused.`;
    return [medium(traced, 'controller', grounds)];
  });
}

/** A wait for all of OpenShift's operators. */
export function clusterOperatorLinks(failed: FailedTest, held: TracedFault[]): Link[] {
  const { test, objects, statement } = failed;
  if (objects.length > 0 || !/\bcluster ?operators\b/i.test(statement)) return [];
  return held.flatMap((traced) => {
    const [subject] = traced.fault.subjects;
    if (subject?.kind !== 'ClusterOperator') return [];
    const grounds = `The ${test.kind} failed over the cluster's operators, and ${subject.name} is one of them.`;
    return medium(traced, 'controller', grounds);
  });
}

/** Every test relies on the cluster's own parts without naming them. */
export function controlPlaneLinks(
  { test, waited, objects, statement }: FailedTest,
  held: TracedFault[],
  footprints: Footprints,
): Link[] {
  if (!waited) return [];
  return held.flatMap((traced) => {
    const { symptoms = [], pauses = [], subjects } = traced.fault;
    const stalls = symptoms.find((symptom) => symptom.seenBy === 'wait');
    if (!subjects[0] || !heldWhenFailed(traced.fault, test)) return [];
    const what = describeSubject(subjects[0]);
    if (stalls && (stalls.waitsFor?.test(statement) ?? true)) {
      const grounds = `The ${test.kind} timed out while ${what} was down, and until it is back ${stalls.meanwhile}.`;
      return [medium(traced, 'controller', grounds)];
    }
    const wasKnockedOut =
      objects.length === 0 &&
      isSystemNamespace(subjects[0].namespace ?? '') &&
      pauses.some(
        ({ from, to }) => footprints.aloneAt(from) === test && to >= (failureTime(test) ?? NaN),
      );
    const grounds = `${what}, a part of the cluster, went down while only this ${test.kind} ran, and was still held back when its wait ran out.`;
    return wasKnockedOut ? [medium(traced, 'controller', grounds)] : [];
  });
}
