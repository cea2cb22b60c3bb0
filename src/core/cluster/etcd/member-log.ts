import { stringAt } from '../../model/collections';
import type { FullRecord } from '../../model/records';
import { concerns, type ClusterLog } from './controller-log';
import type { MachineState } from './machines';

/** What etcd says, in its own log or to the controller. It names peers by id and URL, never by name. */
export interface MemberEvent {
  kind: keyof typeof KINDS;
  record: FullRecord;
  /** The Machine or member whose log this is, `CONTROLLER`, or else the file. */
  writer: string;
  peerId: string | undefined;
  peerAddress: string | undefined;
}

export const CONTROLLER = 'the controller';

const KINDS = {
  'self-removed': ['permanently removed from the cluster'],
  added: ['added member'],
  removed: ['removed member'],
  promoted: ['promote member'],
  unreachable: ['prober detected unhealthy status', 'health check for peer', 'became inactive'],
  stopping: ['received signal; shutting down', 'closing etcd server', 'database space exceeded'],
  scaled: ['(scale up)', '(scale down)'],
  leader: ['elected leader', 'became leader at term', 'changed leader from'],
  leaderless: [
    'lost leader',
    'is starting a new election',
    'quorum is not active',
    'etcdserver: no leader',
  ],
  stalled: [
    'etcdserver: request timed out',
    'etcdserver: unhealthy cluster',
    'not enough started members',
    'connection to the etcd leader',
  ],
};
export const MEMBER_PHRASES = Object.values(KINDS).flat();

/** A member replays its history when it starts. */
const REPLAY = /from store|skipped removing/;
const PEER_ID = /\b(?:member|peer) ([0-9a-f]{8,16})\b/;
const PEER_ADDRESS = /(?:\/\/|tcp )\[?([\w.:-]{1,255}?)\]?:2380\b/;

/** A path that says whose log it is. */
const OWNED_PATH = /(?:^|[/!])(?:machines|nodes|clusters)\/[^/]+\//;

/** The events of one cluster, whose Machines and members have these `names`. */
export function clusterEvents(
  records: FullRecord[],
  log: ClusterLog,
  names: string[],
  isLocal: (file: string) => boolean,
  isOnlyCluster: boolean,
): MemberEvent[] {
  const findWriter = (record: FullRecord): string | undefined => {
    if (concerns(record, log)) return CONTROLLER;
    const { node, pod, file } = record;
    if (!isLocal(file)) return undefined;
    const parts = file.split(/[/!]/);
    const stem = parts.at(-1)!.replace(/^etcd[-_]|\.(?:log|txt|json)$/g, '');
    const places = [node, pod?.replace(/^etcd-/, ''), stem, ...parts];
    const isUnowned = !node && !pod && /\betcd\b/.test(file) && !OWNED_PATH.test(file);
    const mayBeOurs =
      isOnlyCluster && isUnowned && !record.fields.controller && !record.fields.cluster;
    return names.find((name) => places.includes(name)) ?? (mayBeOurs ? file : undefined);
  };
  const kinds = Object.keys(KINDS) as MemberEvent['kind'][];
  const addresses = new Map<string, string>();
  return records.flatMap((record) => {
    const { message, fields } = record;
    const kind = kinds.find((each) => KINDS[each].some((phrase) => message.includes(phrase)));
    const writer = findWriter(record);
    if (!kind || !writer || REPLAY.test(message)) return [];
    const peerId =
      ['added-peer-id', 'removed-remote-peer-id', 'remote-peer-id']
        .map((key) => stringAt(fields, key))
        .find(Boolean) ?? PEER_ID.exec(message)?.[1];
    const peerAddress = PEER_ADDRESS.exec(message)?.[1] ?? addresses.get(peerId ?? '');
    if (peerId && peerAddress) addresses.set(peerId, peerAddress);
    return [{ kind, record, writer, peerId, peerAddress }];
  });
}

export function isAbout(event: MemberEvent, machine: MachineState | undefined): boolean {
  if (!machine) return false;
  if (event.kind === 'self-removed') return [machine.name, machine.node].includes(event.writer);
  return machine.addresses.includes(event.peerAddress ?? '');
}
