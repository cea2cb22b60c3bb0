import { mayBeSameNode } from './node-names';
import type { Instant } from './records';

/**
 * Names something in a cluster: a Kubernetes object by its kind (`Pod`), a systemd unit (`Unit`,
 * with its node) or an API server (`APIServer`, named by its program).
 */
export interface Subject {
  kind: string;
  /** Null for what lives in no namespace, and where the run does not say. */
  namespace: string | null;
  name: string;
  /** Tells a run's clusters apart. Absent where the run does not say. */
  cluster?: string;
  /** Tells apart custom kinds of one name. Absent or '' for the core group, and where the run does not say. */
  group?: string;
  uid?: string;
  node?: string;
}

/** Enough to find one object again. */
export interface ObjectAddress extends Subject {
  /** Of several that bore the name, the one that bore it then. Without it or a UID, the last. */
  time?: Instant | null;
}

/** `Pod shop/web-1`. */
export function describeSubject({
  kind,
  namespace,
  name,
}: Pick<Subject, 'kind' | 'namespace' | 'name'>): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

/** What tells one subject from its namesakes, among those that come from one source. */
export function subjectKey({ cluster, group, kind, namespace, name, node }: Subject): string {
  return [cluster, group, kind, namespace, name, kind === 'Unit' ? node : ''].join('\0');
}

/** Whether two names can mean one thing. What either leaves unsaid may be anything. */
export function isSameSubject(a: Subject, b: Subject): boolean {
  return (
    a.kind === b.kind &&
    a.name === b.name &&
    (['namespace', 'cluster', 'group', 'uid'] as const).every((part) => agree(a[part], b[part])) &&
    (a.kind !== 'Unit' || mayBeSameNode(a.node, b.node))
  );
}

/** Whether two clusters, namespaces or the like can be one: they are equal, or either is unknown. */
export function agree(a: string | null | undefined, b: string | null | undefined): boolean {
  return !a || !b || a === b;
}
