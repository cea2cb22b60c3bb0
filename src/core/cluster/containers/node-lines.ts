import { groupBy } from '../../model/collections';
import type { FullRecord, Instant } from '../../model/records';
import { mayBeSameNode } from '../../model/node-names';
import { agree } from '../../model/subjects';
import { parseGoDuration } from '../../model/time';
import type { Store } from '../../store/store';
import type { ClusterObject } from '../cluster';
import { clusterOfFile } from '../identity/clusters';
import { oncePerRun, type OpenRun } from '../once';

/** The kubelet says that it is holding a restart back. */
export interface BackOff {
  backOffSec: number;
  container: string;
  pod: string;
  namespace: string;
  uid: string;
}

/** What a pod's node logged of its containers, oldest first. */
export interface NodeLines {
  backOffs: (BackOff & { record: FullRecord })[];
  /** Each tells that one of the pod's containers died, but not which. */
  deaths: FullRecord[];
}

const DEATHS = ['ContainerDied', 'container finished'];
const [BACK_OFF_PHRASE, REMOVAL, OOM_PHRASE, RUNTIME_OOM] = [
  'restarting failed container=',
  'RemoveContainer',
  'Killed process',
  'TaskOOM event',
];
export const NODE_PHRASES = [BACK_OFF_PHRASE, ...DEATHS, REMOVAL, OOM_PHRASE, RUNTIME_OOM];

const BACK_OFF =
  /[Bb]ack-off (\w{2,12}) restarting failed container=([\w.-]{1,253}) pod=([a-z0-9.-]{1,253})_([a-z0-9-]{1,63})\(([\w-]{0,64})\)/g;
/** The kubelet's own lines name the failed action. Others only quote a pod's status. */
const FROM_KUBELET = /StartContainer/;
const POD_ID = /\b(?:pod)?ID"?[:=]"?([\da-f-]{8,36})/;
const CONTAINER_ID = /\b[\da-f]{64}\b/;
const OOM_KILL = /out of memory: Killed process \d+ \((.{1,16}?)\)/i;
const PROCESS_NAME_LENGTH = 15;
const source = ['log', 'journal'] as const;

/** One message may name several containers. */
export function readBackOffs(message: string): BackOff[] {
  return Array.from(message.matchAll(BACK_OFF)).flatMap((match) => {
    const [, delay = '', container = '', pod = '', namespace = '', uid = ''] = match;
    const backOffSec = parseGoDuration(delay);
    return backOffSec === null ? [] : [{ backOffSec, container, pod, namespace, uid }];
  });
}

const kubeletLines = oncePerRun(async ({ store }: { store: Store }) => {
  const records = await store.find({ source, phrases: [BACK_OFF_PHRASE] });
  const backOffs = records
    .filter(({ message }) => FROM_KUBELET.test(message))
    .flatMap((record) => readBackOffs(record.message).map((backOff) => ({ ...backOff, record })));
  const file = [...new Set(backOffs.map(({ record }) => record.file))];
  const deaths = file.length > 0 ? await store.find({ source, file, phrases: DEATHS }) : [];
  return {
    backOffs: groupBy(backOffs, ({ pod }) => pod),
    deaths: groupBy(deaths, ({ message }) => POD_ID.exec(message)?.[1]),
  };
});

export async function nodeLines(pod: ClusterObject, run: OpenRun): Promise<NodeLines> {
  const all = await kubeletLines(run);
  const backOffs = (all.backOffs.get(pod.name) ?? []).filter(({ namespace, uid, record }) =>
    mayBePod(pod, { namespace, uid, node: record.node, file: record.file }, run),
  );
  const uids = [...new Set(backOffs.map(({ uid }) => uid))];
  return { backOffs, deaths: uids.flatMap((uid) => all.deaths.get(uid) ?? []) };
}

/** Whether what bears a pod's name is that pod, and not its namesake. */
export function mayBePod(
  pod: ClusterObject,
  { namespace, uid, node, file }: { namespace?: string; uid?: string; node?: string; file: string },
  { cluster }: OpenRun,
): boolean {
  if (!agree(pod.cluster, cluster.clusterOfFile(file))) return false;
  if (!agree(namespace, pod.namespace)) return false;
  // On its node, a static pod goes by a hash in place of its UID.
  if (uid?.includes('-') && pod.uid?.includes('-')) return uid === pod.uid;
  return mayBeSameNode(pod.node, node);
}

const oomKills = oncePerRun(async ({ store }: { store: Store }) =>
  groupBy(
    await store.find({ source, phrases: [OOM_PHRASE, RUNTIME_OOM] }),
    ({ message }) => OOM_KILL.exec(message)?.[1] ?? CONTAINER_ID.exec(message)?.[0],
  ),
);

/** The runtime gives a container's ID. The kernel gives a process, which may be named as the container is. */
export async function findOomKills(
  pod: ClusterObject,
  container: string,
  deaths: FullRecord[],
  store: Store,
): Promise<FullRecord[]> {
  const kills = await oomKills({ store });
  const ids = new Set(deaths.flatMap(({ message }) => CONTAINER_ID.exec(message)?.[0] ?? []));
  return [container.slice(0, PROCESS_NAME_LENGTH), ...ids]
    .flatMap((key) => kills.get(key) ?? [])
    .filter(
      ({ node, file }) =>
        mayBeSameNode(pod.node, node) && agree(pod.cluster, clusterOfFile(store, file)),
    );
}

/** `RemoveContainer` follows every exit but names no pod, so it counts only where it stands alone. */
export async function onlyRemoval(
  { file }: FullRecord,
  from: Instant,
  to: Instant,
  store: Store,
): Promise<FullRecord | undefined> {
  const removals = await store.find({ source, file, from, to, phrases: [REMOVAL], limit: 20 });
  return new Set(removals.map(({ message }) => message)).size === 1 ? removals[0] : undefined;
}
