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
  uid?: string;
  node?: string;
}

/** Enough to find one object again. */
export interface ObjectAddress extends Subject {
  group?: string;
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

/** What tells one subject from its namesakes. */
export function subjectKey({ cluster = '', kind, namespace, name, node = '' }: Subject): string {
  return [cluster, kind, namespace, name, kind === 'Unit' ? node : ''].join('\0');
}

/** Whether two spellings can mean one host. An address says nothing against a name. */
export function sameHost(a: string | undefined, b: string | undefined): boolean {
  if (!a || !b || a === b) return true;
  const isAddress = (host: string): boolean => /^[\d.]+$|:/.test(host);
  return isAddress(a) !== isAddress(b) || a.startsWith(`${b}.`) || b.startsWith(`${a}.`);
}
