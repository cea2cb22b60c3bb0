import { groupBy } from '../../model/collections';
import type { FullRecord, Row } from '../../model/records';

export const KUBE_APISERVER = 'kube-apiserver';
export const KUBE_NAMESPACE = 'openshift-kube-apiserver';
export const POD_PREFIX = 'kube-apiserver-';
export const LOG_SOURCES = ['log', 'journal'] as const;

/** Which API server something comes from. */
export interface Instance {
  server: string;
  node: string | null;
  /** Set for servers that are not static pods, of which a node may hold several. */
  pod: string | null;
}

const SERVER_OF_NAMESPACE = new Map([
  ['openshift-apiserver', 'openshift-apiserver'],
  ['openshift-oauth-apiserver', 'oauth-apiserver'],
]);
const SERVERS = ['openshift-apiserver', 'oauth-apiserver', KUBE_APISERVER];
const NEIGHBOUR_POD = /^kube-apiserver-(?:guard|operator|startup-monitor)-/;
/** Programs built on the same library write the same shutdown lines. */
const OTHER_PROGRAM =
  /operator|controller|scheduler|metrics|adapter|webhook|check-endpoints|guard|build-log/;

/** A host's own name may be only the first label of its node's name. */
export function sameHost(a: string | null | undefined, b: string | null | undefined): boolean {
  return !!a && !!b && (a === b || a.startsWith(`${b}.`) || b.startsWith(`${a}.`));
}

export function sameInstance(a: Instance, b: Instance): boolean {
  if (a.server !== b.server) return false;
  return a.pod && b.pod ? a.pod === b.pod : sameHost(a.node, b.node);
}

export function nameOf({ server, node, pod }: Instance): string {
  if (node) return `${server} on ${shortHost(node)}`;
  return pod ? `${server} (${pod})` : server;
}

/** The first label of a host name; an address stays whole. */
export function shortHost(node: string): string {
  return /^[\d.]+$/.test(node) ? node : node.replace(/\..*/s, '');
}

/** The server that an event or interval is about. The bootstrap server's events name no pod. */
export function instanceOfSubject(
  namespace: string | undefined,
  pod: string | undefined,
  host: string | undefined,
): Instance | null {
  const server = SERVER_OF_NAMESPACE.get(namespace ?? '');
  if (server) return { server, node: host && host !== pod ? host : null, pod: pod ?? null };
  if (pod?.startsWith(POD_PREFIX)) {
    if (NEIGHBOUR_POD.test(pod)) return null;
    return { server: KUBE_APISERVER, node: pod.slice(POD_PREFIX.length), pod: null };
  }
  const isKube = !namespace || [KUBE_NAMESPACE, 'default', 'kube-system'].includes(namespace);
  return isKube ? { server: KUBE_APISERVER, node: host ?? null, pod: null } : null;
}

/** The server that wrote a log line, or null if another program did. */
export function instanceOfLine(row: Row): Instance | null {
  const node = row.node ?? null;
  if (row.pod) {
    const { pod, container } = row;
    const server = SERVERS.find((name) => (container ? container === name : pod.startsWith(name)));
    if (!server || NEIGHBOUR_POD.test(pod)) return null;
    return { server, node, pod: server === KUBE_APISERVER && node ? null : pod };
  }
  const parts = row.file.split(/[/!]/);
  const name = row.source === 'journal' ? (row.program ?? '') : (parts.at(-1) ?? '');
  if (OTHER_PROGRAM.test(node ? name.replace(node, '') : name)) return null;
  const named = SERVERS.find((server) => name.includes(server) || parts.at(-2) === server);
  return { server: named ?? KUBE_APISERVER, node, pod: null };
}

/** A line can be in both a pod's log and termination.log; repeats within one file are real. */
export function withoutCopies(records: readonly FullRecord[]): FullRecord[] {
  const kept = new Set<FullRecord>();
  for (const alike of groupBy(records, (record) => record.message).values()) {
    for (const record of fullestFile(alike)) kept.add(record);
  }
  return records.filter((record) => kept.has(record));
}

/** The rows of whichever file has most of them. */
export function fullestFile<Item extends Row>(rows: readonly Item[]): Item[] {
  const files = [...groupBy(rows, (row) => row.file).values()];
  return files.reduce((most, file) => (file.length > most.length ? file : most), []);
}
