import { uniqueBy } from '../../model/collections';
import type { Instant, Position } from '../../model/records';
import type { ClusterLog, Pass } from './controller-log';
import type { MachineState } from './machines';
import { isAbout, type MemberEvent } from './member-log';

/** All that a run holds on one cluster's etcd. */
export interface EtcdCluster extends ClusterLog {
  machines: MachineState[];
  events: MemberEvent[];
  /** Members whose Node or etcd pod was last seen not ready. */
  unready: string[];
}

export interface Member {
  name: string;
  machine: string | undefined;
  learner: boolean;
  health: Health | undefined;
}

export interface Health extends Position {
  healthy: boolean;
  time: Instant | null;
  /** It comes from a reconcile before the one in question. */
  stale: boolean;
}

/** Something newer than the controller's last member list that changes it, or may. */
export interface Update {
  kind: Change | 'lost-member' | 'got-member' | 'made' | 'deleted';
  /** The member or the Machine, where it is known. */
  name: string | undefined;
  seen: Position & { time?: Instant | null; message?: string };
}

/** How a set of voting members stands. */
export interface Quorum {
  size: number;
  needed: number;
  healthy: number;
  down: Member[];
  /** Those that are not known to be down are enough. */
  mayHold: boolean;
}

type Change = 'added' | 'removed' | 'promoted' | 'unreachable' | 'scaled' | 'stopping';

/** A member has no name until it has started. */
const UNNAMED = 'name not set yet';

export const quorumSize = (members: number): number => Math.floor(members / 2) + 1;
export const isDown = (member: Member): boolean => member.health?.healthy === false;
export const isHealthy = (member: Member): boolean => member.health?.healthy === true;

export function countQuorum(voters: Member[]): Quorum {
  const [size, needed, down] = [voters.length, quorumSize(voters.length), voters.filter(isDown)];
  const healthy = voters.filter(isHealthy).length;
  return { size, needed, healthy, down, mayHold: size - down.length >= needed };
}

/** A member has its Node's name, which only the Machine or a projection links to the Machine's. */
export function findMemberName(
  { machines, passes }: EtcdCluster,
  machine: string,
): string | undefined {
  const projected = passes.flatMap((pass) => pass.projection?.members ?? []);
  const listed = passes.some((pass) => pass.members?.names.includes(machine));
  const considered = passes.filter((pass) => pass.machine === machine).map(leftOutOfProjection);
  return (
    machines.find(({ name }) => name === machine)?.node ??
    projected.find((member) => member.machine === machine)?.name ??
    considered.find(Boolean) ??
    (listed ? machine : undefined)
  );
}

/** From v0.3.15, a projection lists every member but that of the Machine to be removed. */
function leftOutOfProjection({ members, projection }: Pass): string | undefined {
  if (!projection) return undefined;
  const named = /removal of etcdMember ([\w.-]+)/.exec(projection.record.message)?.[1];
  const leftOut = members?.names.filter(
    (name) => !name.startsWith(UNNAMED) && !projection.members.some((one) => one.name === name),
  );
  return named ?? (leftOut?.length === 1 ? leftOut[0] : undefined);
}

/** The members by the newest evidence: the last list, then all that came after it. */
export function newestMembers(cluster: EtcdCluster): { members: Member[]; updates: Update[] } {
  const { machines, passes } = cluster;
  const list = passes.findLast((pass) => pass.members)?.members;
  const nodes = machines.flatMap(({ hasNoMember, node }) => (!hasNoMember && node) || []);
  const { names, learners, updates } = list
    ? updateList(cluster, list.names, list.record.time ?? -Infinity)
    : { names: nodes, learners: [], updates: [] };
  const projected = passes.flatMap((pass) => pass.projection?.members ?? []);
  const members = names.map((name) => {
    const state = machines.find((machine) => memberName(machine) === name);
    const isLearner = learners.includes(name) || /learner/i.test(state?.member?.message ?? '');
    return {
      name,
      machine: state?.name ?? projected.find((one) => one.name === name)?.machine,
      learner: name.startsWith(UNNAMED) || isLearner,
      health: newestHealth(cluster, name, state),
    };
  });
  return { members, updates };
}

const memberName = ({ node, name }: MachineState): string => node ?? name;

function updateList(
  { machines, events, passes }: EtcdCluster,
  listed: string[],
  listedAt: Instant,
): { names: string[]; learners: string[]; updates: Update[] } {
  const isNewer = (time: Instant | null | undefined): boolean => (time ?? Infinity) > listedAt;
  const leaving = machines.filter(({ candidate }) => candidate);
  const isLeaving = (writer: string): boolean =>
    leaving.length === 1 && [leaving[0]!.name, leaving[0]!.node].includes(writer);
  const names = new Set(listed);
  const learners = new Set<string>();
  const updates: Update[] = [];
  const note = (kind: Update['kind'], seen: Update['seen'], name?: string): number =>
    updates.push({ kind, seen, name });
  const addedAs = new Map<string | undefined, string>();
  let unnamedRemovals = 0;
  // Every member logs each change, and again when it replays its log.
  const changes = uniqueBy(events, (e) => (e.peerId ? `${e.kind} ${e.peerId}` : e));
  for (const event of changes.filter(({ record }) => isNewer(record.time))) {
    const { kind, record, peerId } = event;
    const machine = machines.find((one) => isAbout(event, one));
    const name = machine ? memberName(machine) : addedAs.get(peerId);
    if (kind === 'added') {
      const added = name ?? `member ${peerId ?? ''}`.trim();
      names.add(added);
      addedAs.set(peerId, added);
      if (record.fields['added-peer-is-learner'] === true) learners.add(added);
      note(kind, record, added);
    } else if (kind === 'removed' || kind === 'self-removed') {
      if (name) names.delete(name);
      else if (kind === 'removed') unnamedRemovals++;
      note('removed', record, name);
    } else if (kind === 'promoted') {
      learners.clear();
      note(kind, record);
    } else if (kind === 'scaled' || (kind === 'unreachable' && !machine)) note(kind, record);
    else if (kind === 'stopping' && !isLeaving(event.writer)) note(kind, record, event.writer);
  }
  // etcd names no member, but one that was removed with its Machine is missing from the dump.
  const orphans = listed.filter((name) => !machines.some((m) => memberName(m) === name));
  if (orphans.length === unnamedRemovals) for (const name of orphans) names.delete(name);

  for (const machine of machines) {
    const { name, member, node, created } = machine;
    const isListed = names.has(memberName(machine));
    const hasChanged = !!member && isNewer(member.since);
    if (isListed && machine.hasNoMember && hasChanged) {
      names.delete(memberName(machine));
      note('lost-member', machine, name);
    } else if (!isListed && node && member?.healthy && hasChanged) {
      if (!changes.some((e) => e.kind.endsWith('removed') && isAbout(e, machine))) names.add(node);
      note('got-member', machine, name);
    } else if (!isListed && created !== null && isNewer(created)) note('made', machine, name);
  }
  for (const { deletion, machine } of passes) {
    if (deletion && isNewer(deletion.time)) note('deleted', deletion, machine);
  }
  return { names: [...names], learners: [...learners], updates };
}

function newestHealth(
  { passes, events }: EtcdCluster,
  name: string,
  state: MachineState | undefined,
): Health | undefined {
  let health: Health | undefined;
  const report = (seen: Position, time: Instant | null, healthy: boolean, stale = false): void => {
    health = { file: seen.file, line: seen.line, time, healthy, stale };
  };
  for (const pass of passes) {
    const member = pass.projection?.members.find((one) => one.name === name);
    const { record } = pass.projection ?? {};
    if (member && record) report(record, record.time, member.healthy, pass !== passes.at(-1));
  }
  // A Machine is dumped at the end, so its condition held from its last change until then.
  const condition = state?.member;
  if (condition) {
    const isNewer = !health || health.stale || (condition.since ?? 0) > (health.time ?? 0);
    // Bad news stands whatever the clocks say: a log with no year may be misdated.
    if (isNewer || (health?.healthy && !condition.healthy)) {
      report(state, condition.since, condition.healthy);
    }
  }
  const probe = events.findLast((e) => e.kind === 'unreachable' && isAbout(e, state))?.record;
  if (probe && (!health || (health.healthy && (probe.time ?? 0) > (health.time ?? 0)))) {
    report(probe, probe.time, false);
  }
  return health;
}
