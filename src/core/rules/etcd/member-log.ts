import { stringAt } from '../../model/collections';
import type { FullRecord } from '../../model/records';
import type { Store } from '../../store/store';
import type { MachineState } from './machines';

/** What etcd's own log says. It names peers by id and URL, never by name. */
export interface MemberEvent {
  kind: 'added' | 'removed' | 'unreachable' | 'self-removed' | 'leaderless' | 'leader';
  record: FullRecord;
  /** The Machine or member whose log this is. */
  writer: string;
  peerId: string | undefined;
  peerAddress: string | undefined;
}

const KINDS: [MemberEvent['kind'], string[]][] = [
  ['self-removed', ['permanently removed from the cluster']],
  ['added', ['added member']],
  ['removed', ['removed member']],
  ['unreachable', ['prober detected unhealthy status', 'health check for peer']],
  ['leader', ['elected leader', 'became leader at term', 'changed leader from']],
  [
    'leaderless',
    ['lost leader', 'is starting a new election', 'quorum is not active', 'etcdserver: no leader'],
  ],
];
export const MEMBER_PHRASES = KINDS.flatMap(([, phrases]) => phrases);

/** A member replays its history when it starts. */
const REPLAY = /from store|skipped removing/;
const PEER_ID = /\b(?:member|peer) ([0-9a-f]{8,16})\b/;
const PEER_ADDRESS = /(?:\/\/|tcp )\[?([\w.:-]{1,255}?)\]?:2380\b/;

/** The events in the logs of these Machines or members. */
export async function readMemberEvents(store: Store, names: string[]): Promise<MemberEvent[]> {
  const records = await store.find({ source: ['log', 'journal'], phrases: MEMBER_PHRASES });
  const addresses = new Map<string, string>();
  return records.flatMap((record) => {
    const { message, fields } = record;
    const kind = KINDS.find(([, phrases]) => phrases.some((p) => message.includes(p)))?.[0];
    const places = [record.node, record.pod?.replace(/^etcd-/, ''), ...record.file.split(/[/!]/)];
    const writer = names.find((name) => places.includes(name));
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

/** The lines since the last election that was won. */
export function leaderlessSince(events: MemberEvent[]): MemberEvent[] {
  const lastWon = events.findLastIndex((event) => event.kind === 'leader');
  return events.slice(lastWon + 1).filter((event) => event.kind === 'leaderless');
}
