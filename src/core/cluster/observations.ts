import { containerIn, firstSeen, groupIn, type KubeEvent, lastSeen } from '../formats/documents';
import type { Instant, Position } from '../model/records';
import type { ClusterEvent, Snapshot } from './cluster';

/** An object as one place names it. */
export interface Reference {
  /** In any spelling. */
  kind: string;
  group?: string;
  namespace: string | null;
  name: string;
  uid?: string;
}

export interface SeenBody extends Snapshot {
  about: Reference;
  /** A table's row says less than `describe` does. */
  isRow?: boolean;
  /** How old the object was, in milliseconds. */
  age?: number | null;
}

export interface SeenEvent extends Omit<ClusterEvent, 'object'> {
  about: Reference;
  /** Where it was read, best first. */
  origin: 'api' | 'printed' | 'line';
  /** Shared by the copies of one Event object. */
  id?: string;
  /** For a line: text that the message of the Event itself would hold. */
  gist?: string;
}

/** A log says that a pod came to a node, or left it. */
export interface Placement extends Position {
  about: Reference;
  node: string | null;
  time: Instant | null;
  isGone: boolean;
}

/** What the text of logs and reports says of objects. */
export interface Observations {
  bodies: SeenBody[];
  events: SeenEvent[];
  placements: Placement[];
}

const WARNING_REASON =
  /Fail|Err|BackOff|Unhealthy|Evict|Exceeded|OutOf|NotReady|Invalid|Missing|OOM|Rebooted|Unable|Forbidden|Denied|^Node(?:Ports|Affinity)$/;

/** For sources that give no type. */
export function soundsLikeWarning(reason: string): boolean {
  return WARNING_REASON.test(reason);
}

export function apiEvent(event: KubeEvent, { file, line }: Position): SeenEvent | null {
  const { involvedObject: subject, metadata, source, reason = '', type } = event;
  if (!subject.name) return null;
  const reporter = source.component ?? event.reportingComponent ?? null;
  return {
    file,
    line,
    about: {
      kind: subject.kind ?? 'Pod',
      group: groupIn(subject.apiVersion),
      namespace: subject.namespace ?? metadata.namespace ?? null,
      name: subject.name,
      uid: subject.uid,
    },
    origin: 'api',
    id: metadata.name ?? metadata.uid,
    container: containerIn(subject.fieldPath) ?? null,
    warning: type ? type === 'Warning' : soundsLikeWarning(reason),
    reason,
    message: event.message,
    count: event.count,
    first: firstSeen(event),
    last: lastSeen(event),
    estimated: false,
    reporter,
    node: source.host ?? (reporter === 'kubelet' ? event.reportingInstance : null) ?? null,
  };
}

export function earliest(times: readonly (Instant | null | undefined)[]): Instant | null {
  return times.reduce<Instant | null>((a, b) => (b != null && (a === null || b < a) ? b : a), null);
}

export function latest(times: readonly (Instant | null | undefined)[]): Instant | null {
  return times.reduce<Instant | null>((a, b) => (b != null && (a === null || b > a) ? b : a), null);
}
