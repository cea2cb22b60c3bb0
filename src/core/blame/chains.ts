import type { Cluster } from '../cluster';
import { groupBy } from '../model/collections';
import { isSameSubject } from '../model/subjects';
import { chainFrom, isVague, type TracedFault } from './traced-fault';
import { heldAt, overlaps } from './timing';

/** Fills in each fault's `causes`, and never closes a circle. */
export async function joinFaults(
  tracedFaults: readonly TracedFault[],
  cluster: Cluster,
): Promise<void> {
  const aliases = tracedFaults
    .filter(({ fault }) => fault.explains !== 'by-symptom')
    .flatMap((traced) => traced.aliases.map(({ subject }) => ({ subject, traced })));
  const byName = groupBy(aliases, ({ subject }) => subject.name);
  const noticeable = tracedFaults.filter(({ fault }) => fault.symptoms?.length);

  for (const effect of tracedFaults) {
    const { dependsOn = [], complaint = [] } = effect.fault;
    const causes = new Set<TracedFault>();
    for (const needed of dependsOn) {
      const service =
        needed.kind === 'Service' && (await cluster.find(needed, effect.fault.range?.from));
      const behind = service ? (await service.needs()).map(({ target }) => target) : [];
      for (const target of [needed, ...behind]) {
        for (const { subject, traced } of byName.get(target.name) ?? []) {
          if (isSameSubject(subject, target) && overlaps(traced.fault, effect.fault)) {
            causes.add(traced);
          }
        }
      }
    }
    for (const { text, time } of [complaint].flat())
      for (const traced of noticeable) {
        const shown = traced.fault.symptoms!.some(
          (symptom) =>
            (symptom.seenBy === 'anyone' ||
              (symptom.seenBy === 'nearby' && areNeighbours(traced, effect))) &&
            symptom.patterns.every((pattern) => pattern.test(text)),
        );
        const isOwnKind = traced.rule === effect.rule;
        if (shown && !isOwnKind && heldAt(traced.fault, time)) causes.add(traced);
      }
    const possible = [...causes].filter(
      (cause) => inOneCluster(cause, effect) && !chainFrom(cause).includes(effect),
    );
    effect.causes = possible.sort((a, b) => Number(isVague(a)) - Number(isVague(b)));
  }
}

function areNeighbours(a: TracedFault, b: TracedFault): boolean {
  const namespace = a.fault.subjects[0]?.namespace;
  return !!namespace && namespace === b.fault.subjects[0]?.namespace;
}

function inOneCluster(a: TracedFault, b: TracedFault): boolean {
  const [first, second] = [a, b].map(({ fault }) => fault.subjects[0]?.cluster);
  return !first || !second || first === second;
}
