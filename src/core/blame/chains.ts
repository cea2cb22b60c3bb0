import type { Cluster } from '../cluster';
import { groupBy } from '../model/collections';
import type { Fault } from '../model/faults';
import { isSameSubject, type Subject } from '../model/subjects';
import { chainFrom, isVague, type TracedFault } from './traced-fault';
import { heldAt, overlaps } from './timing';

const UNREACHED = /refused|timed? ?out|no route to host|could not connect|unable to connect/i;
const SERVICE_ADDRESS =
  /(?<![\w.-])([a-z][a-z\d-]{0,62})(?:\.([a-z\d-]{1,63}))?(?:\.svc\b|:\d{2,5}\b)/g;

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
    for (const needed of [...dependsOn, ...unreachableServices(effect.fault)]) {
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

/** The Services that its subject said it could not reach: by their full name, or as `name:port`. */
function unreachableServices({ complaint = [], subjects }: Fault): Subject[] {
  const { namespace: own = null, cluster } = subjects[0] ?? {};
  return [complaint]
    .flat()
    .filter(({ text }) => UNREACHED.test(text))
    .flatMap(({ text }) => [...text.matchAll(SERVICE_ADDRESS)])
    .map(([, name = '', namespace = own]) => ({ kind: 'Service', namespace, name, cluster }));
}

function areNeighbours(a: TracedFault, b: TracedFault): boolean {
  const namespace = a.fault.subjects[0]?.namespace;
  return !!namespace && namespace === b.fault.subjects[0]?.namespace;
}

function inOneCluster(a: TracedFault, b: TracedFault): boolean {
  return !a.home || !b.home || a.home === b.home;
}
