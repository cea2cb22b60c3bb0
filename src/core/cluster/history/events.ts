import { groupBy, sum } from '../../model/collections';
import type { ClusterEvent, ClusterObject } from '../cluster';
import { earliest, latest, type SeenEvent } from '../observations';

const RANK = { api: 0, printed: 1, line: 2 };
const NAMED_CONTAINER = /\b[Cc]ontainer:? (?:"?([a-z0-9-]+)"? (?:in pod|failed)|([a-z0-9-]+)$)/;

/** One object's Events, each given once however many places show it. Oldest first. */
export function mergeEvents(object: ClusterObject, seen: readonly SeenEvent[]): ClusterEvent[] {
  const merged: ClusterEvent[] = [];
  for (const ofReason of groupBy(seen, ({ reason }) => reason).values()) {
    const sets: SeenEvent[][] = [];
    const byIdentity = new Map<string, SeenEvent[]>();
    for (const event of ofReason.sort((a, b) => RANK[a.origin] - RANK[b.origin])) {
      const identity = event.id ?? `${event.origin} ${event.container} ${event.message}`;
      let copies = byIdentity.get(identity);
      copies ??= event.origin === 'api' ? undefined : betterCopies(sets, event);
      if (!copies) sets.push((copies = []));
      byIdentity.set(identity, copies);
      copies.push(event);
    }
    for (const copies of sets) merged.push(combine(object, copies));
  }
  return merged.sort(byAge);
}

export function byAge(a: ClusterEvent, b: ClusterEvent): number {
  const [first, second] = [a.first ?? a.last, b.first ?? b.last];
  if (first !== second) return first === null ? 1 : second === null ? -1 : first - second;
  return a.file === b.file ? a.line - b.line : 0;
}

function betterCopies(sets: SeenEvent[][], event: SeenEvent): SeenEvent[] | undefined {
  const gist = (event.gist ?? event.message).trim();
  return sets.findLast(([best]) => {
    if (RANK[best!.origin] >= RANK[event.origin]) return false;
    const container = best!.container ?? containerNamed(best!);
    const isOtherContainer = container && event.container && container !== event.container;
    return !isOtherContainer && best!.message.includes(gist);
  });
}

function containerNamed({ message }: SeenEvent): string | null {
  const match = NAMED_CONTAINER.exec(message.slice(0, 500));
  return match?.[1] ?? match?.[2] ?? null;
}

function combine(object: ClusterObject, copies: SeenEvent[]): ClusterEvent {
  const ofBest = copies.filter(({ origin }) => origin === copies[0]!.origin);
  const best = ofBest.reduce((a, b) => (b.count >= a.count ? b : a));
  const exact = copies.filter(({ estimated, last }) => !estimated && last !== null);
  const dated = exact.length > 0 ? exact : copies;
  const { about, origin, id, gist, ...event } = best;
  // One kubelet's lines may lie in both its log and the journal.
  const lines = groupBy(ofBest, ({ file }) => file);
  const counts = [...lines.values()].map((ofFile) => sum(ofFile.map(({ count }) => count)));
  return {
    ...event,
    object,
    container:
      copies.find((copy) => copy.container)?.container ??
      (object.kind === 'Pod' ? containerNamed(best) : null),
    count: origin === 'line' ? Math.max(...counts) : best.count,
    first: earliest(dated.map(({ first }) => first)),
    last: latest(dated.map(({ last }) => last)),
    estimated: exact.length === 0 && copies.some(({ estimated }) => estimated),
    reporter: copies.find((copy) => copy.reporter)?.reporter ?? null,
    node: copies.find((copy) => copy.node)?.node ?? null,
  };
}
