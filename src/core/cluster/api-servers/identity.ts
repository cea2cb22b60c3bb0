import { groupBy } from '../../model/collections';
import { isSameNode } from '../../model/node-names';
import type { FullRecord, Row } from '../../model/records';
import { agree, type Subject } from '../../model/subjects';
import { withoutReprints } from '../../store/repeats/lines';
import type { Store } from '../../store/store';
import { clusterOfFile, commonCluster } from '../identity/clusters';

export const KUBE_APISERVER = 'kube-apiserver';
export const KUBE_NAMESPACE = 'openshift-kube-apiserver';
export const POD_PREFIX = 'kube-apiserver-';
export const LOG_SOURCES = ['log', 'journal'] as const;

/** Which API server something comes from. */
export interface ServerId {
  /** '' in a run of one cluster, and where the run does not say. */
  cluster: string;
  program: string;
  node: string | null;
  /** Set for servers that are not static pods, of which a node may hold several. */
  pod: string | null;
}

const PROGRAM_IN_NAMESPACE = new Map([
  ['openshift-apiserver', 'openshift-apiserver'],
  ['openshift-oauth-apiserver', 'oauth-apiserver'],
]);
const PROGRAMS = [...PROGRAM_IN_NAMESPACE.values(), KUBE_APISERVER];
const NEIGHBOUR_POD = /^kube-apiserver-(?:guard|operator|startup-monitor)-/;
/** Programs built on the same library write the same lines. */
const OTHER_PROGRAM =
  /operator|controller|scheduler|metrics|adapter|webhook|check-endpoints|guard|build-log/;

/** Both must be named, or two servers would become one. */
export function sameServer(a: ServerId, b: ServerId): boolean {
  if (a.program !== b.program || !agree(a.cluster, b.cluster)) return false;
  return a.pod && b.pod ? a.pod === b.pod : isSameNode(a.node, b.node);
}

export function serverSubject({ cluster, program, node }: ServerId): Subject {
  return { kind: 'APIServer', namespace: null, name: program, cluster, ...(node && { node }) };
}

/** The kube-apiserver that these lines tell of, on `node` or on any. */
export function kubeApiServer(
  store: Store,
  lines: readonly { file: string }[],
  node: string | null = null,
): ServerId {
  return { cluster: commonCluster(store, lines), program: KUBE_APISERVER, node, pod: null };
}

/** The server that an Event or interval is about. The bootstrap server's Events name no pod. */
export function serverNamedBy(
  cluster: string,
  { namespace, pod, node }: { namespace?: string; pod?: string; node?: string },
): ServerId | null {
  const program = PROGRAM_IN_NAMESPACE.get(namespace ?? '');
  if (program)
    return { cluster, program, node: node && node !== pod ? node : null, pod: pod ?? null };
  if (pod?.startsWith(POD_PREFIX)) {
    if (NEIGHBOUR_POD.test(pod)) return null;
    return { cluster, program: KUBE_APISERVER, node: pod.slice(POD_PREFIX.length), pod: null };
  }
  const isKube = !namespace || [KUBE_NAMESPACE, 'default', 'kube-system'].includes(namespace);
  return isKube ? { cluster, program: KUBE_APISERVER, node: node ?? null, pod: null } : null;
}

/** The server that wrote a log line, or null if another program did. */
export function serverThatWrote(store: Store, row: Row): ServerId | null {
  const cluster = clusterOfFile(store, row.file);
  const node = row.node ?? null;
  if (row.pod) {
    const { pod, container } = row;
    const program = PROGRAMS.find((name) =>
      container ? container === name : pod.startsWith(name),
    );
    if (!program || NEIGHBOUR_POD.test(pod)) return null;
    return { cluster, program, node, pod: program === KUBE_APISERVER && node ? null : pod };
  }
  const parts = row.file.split(/[/!]/);
  const name = row.source === 'journal' ? (row.program ?? '') : (parts.at(-1) ?? '');
  if (OTHER_PROGRAM.test(node ? name.replace(node, '') : name)) return null;
  const named = PROGRAMS.find((program) => name.includes(program) || parts.at(-2) === program);
  return { cluster, program: named ?? KUBE_APISERVER, node, pod: null };
}

/** A line can be in both a pod's log and termination.log. */
export function withoutCopies(records: readonly FullRecord[]): FullRecord[] {
  const alike = groupBy(withoutReprints(records), (record) => record.message);
  const kept = new Set([...alike.values()].flatMap(fullestFile));
  return records.filter((record) => kept.has(record));
}

/** The rows of whichever file has most of them. */
export function fullestFile<Item extends Row>(rows: readonly Item[]): Item[] {
  const files = [...groupBy(rows, (row) => row.file).values()];
  return files.reduce((most, file) => (file.length > most.length ? file : most), []);
}
