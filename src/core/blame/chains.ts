import type { Cluster } from '../cluster';
import { groupBy } from '../model/collections';
import { isSameSubject } from '../model/subjects';
import { chainFrom, findSubject, isVague, type Suspect } from './suspect';
import { heldAt, overlaps } from './timing';

/** Fills in each suspect's `causes`, and never closes a circle. */
export async function joinFaults(suspects: readonly Suspect[], cluster: Cluster): Promise<void> {
  const faces = suspects
    .filter(({ fault }) => fault.explains !== 'by-symptom')
    .flatMap((suspect) => suspect.faces.map(({ subject }) => ({ subject, suspect })));
  const byName = groupBy(faces, ({ subject }) => subject.name);
  const noticeable = suspects.filter(({ fault }) => fault.symptoms?.length);

  for (const effect of suspects) {
    const { dependsOn = [], complaint = [] } = effect.fault;
    const causes = new Set<Suspect>();
    for (const needed of dependsOn) {
      const service =
        needed.kind === 'Service' && (await findSubject(cluster, needed, effect.fault));
      const behind = service ? (await service.needs()).map(({ target }) => target) : [];
      for (const target of [needed, ...behind]) {
        for (const { subject, suspect } of byName.get(target.name) ?? []) {
          if (isSameSubject(subject, target) && overlaps(suspect.fault, effect.fault)) {
            causes.add(suspect);
          }
        }
      }
    }
    for (const { text, time } of [complaint].flat())
      for (const suspect of noticeable) {
        const shown = suspect.fault.symptoms!.some(
          (symptom) =>
            (symptom.seenBy === 'anyone' ||
              (symptom.seenBy === 'nearby' && areNeighbours(suspect, effect))) &&
            symptom.patterns.every((pattern) => pattern.test(text)),
        );
        const isOwnKind = suspect.rule === effect.rule;
        if (shown && !isOwnKind && heldAt(suspect.fault, time)) causes.add(suspect);
      }
    const possible = [...causes].filter(
      (cause) => inOneCluster(cause, effect) && !chainFrom(cause).includes(effect),
    );
    effect.causes = possible.sort((a, b) => Number(isVague(a)) - Number(isVague(b)));
  }
}

function areNeighbours(a: Suspect, b: Suspect): boolean {
  const namespace = a.fault.subjects[0]?.namespace;
  return !!namespace && namespace === b.fault.subjects[0]?.namespace;
}

function inOneCluster(a: Suspect, b: Suspect): boolean {
  const [first, second] = [a, b].map(({ fault }) => fault.subjects[0]?.cluster);
  return !first || !second || first === second;
}
