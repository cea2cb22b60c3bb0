import {
  countQuorum,
  type EtcdCluster,
  findMemberName,
  isAbout,
  isHealthy,
  judgeQuorumLoss,
  type MachineState,
  type Member,
  type MemberEvent,
  newestMembers,
  type Pass,
  type Quorum,
  type QuorumLoss,
  type Update,
} from '../../cluster/etcd';
import type { FullRecord } from '../../model/records';
import { applicable } from '../shared/page';

export type Diagnosis =
  | 'member-already-removed'
  | 'never-joined'
  | 'name-mismatch'
  | 'rightly-refused'
  | 'learner-pending'
  | 'quorum-lost';

/** One Machine's remediation, as the evidence leaves it. */
export interface Assessment extends Facts {
  diagnosis: Diagnosis | null;
  /** Why the members and their health may no longer be as the run shows them. */
  doubts: string[];
  safeToDelete: boolean | null;
}

interface Facts extends QuorumLoss {
  cluster: EtcdCluster;
  machine: string;
  state: MachineState | undefined;
  member: string | undefined;
  refusals: Pass[];
  /** The controller deleted the Machine after all. */
  deletion: FullRecord | undefined;
  members: Member[];
  listedNow: boolean;
  updates: Update[];
  /** The voting members that would stay. */
  survivors: Member[];
  now: Quorum;
  without: Quorum;
  learners: number;
  /** The last reconcile that still listed a member that is now gone. */
  lastListed: Pass | undefined;
  removal: MemberEvent | undefined;
}

export function assess(cluster: EtcdCluster, machine: string): Assessment {
  const facts = gather(cluster, machine);
  const [diagnosis, doubts] = [diagnose(facts), listDoubts(facts)];
  return { ...facts, diagnosis, doubts, safeToDelete: judgeSafety(facts, diagnosis, doubts) };
}

function gather(cluster: EtcdCluster, machine: string): Facts {
  const own = cluster.passes.filter((pass) => pass.machine === machine);
  const refusals = own.filter((pass) => pass.refusal);
  const last = refusals.at(-1);
  const deletion = own.slice(own.indexOf(last!) + 1).find((pass) => pass.deletion)?.deletion;
  // Once the Machine is gone, the question is what held it up until then.
  const passes = cluster.passes.slice(0, deletion && last && cluster.passes.indexOf(last) + 1);
  const then = deletion ? { ...cluster, passes, machines: [], events: [] } : cluster;

  const state = cluster.machines.find(({ name }) => name === machine);
  const { members, updates } = newestMembers(then);
  const member =
    findMemberName(cluster, machine) ?? members.find((one) => one.machine === machine)?.name;
  const listedNow = members.some(({ name }) => name === member);
  const voters = members.filter(({ learner }) => !learner);
  const survivors = voters.filter(({ name }) => name !== member);
  const learners = members.filter(({ learner, name }) => learner && name !== member);
  const listing = passes.findLast((pass) => pass.members?.names.includes(member ?? ''));
  return {
    ...{ cluster, machine, state, member, refusals, deletion, members, listedNow, updates },
    ...{ survivors, now: countQuorum(voters), without: countQuorum(survivors) },
    ...judgeQuorumLoss(then, voters, member),
    learners: Math.max(passes.at(-1)?.projection?.learners ?? 0, learners.length),
    lastListed: listedNow ? undefined : listing,
    removal: cluster.events.find((e) => e.kind.endsWith('removed') && isAbout(e, state)),
  };
}

function diagnose(facts: Facts): Diagnosis | null {
  const { members, member, machine, state, listedNow, without, refusals } = facts;
  if (facts.loss) return 'quorum-lost';
  if (members.length === 0) return null;
  if (facts.learners > 0) return 'learner-pending';
  if (without.down.length > 0 && !couldKeepQuorum(facts)) return 'rightly-refused';
  if (!listedNow && (facts.lastListed || facts.removal)) return 'member-already-removed';
  if (state && member === undefined) return 'never-joined';
  const projected = refusals.at(-1)?.projection?.members ?? [];
  if (projected.some((one) => one.machine === machine && !one.healthy)) return 'name-mismatch';
  return listedNow && !couldKeepQuorum(facts) ? 'rightly-refused' : null;
}

/** A Machine deleted by hand can stop before its member is removed, so today's quorum must hold. */
function couldKeepQuorum({ now, without }: Facts): boolean {
  return without.size - without.down.length >= now.needed;
}

function judgeSafety(facts: Facts, diagnosis: Diagnosis | null, doubts: string[]): boolean | null {
  const { members, survivors, listedNow } = facts;
  if (facts.deletion) return null;
  if (diagnosis === 'quorum-lost' || diagnosis === 'learner-pending') return false;
  if (members.length === 0) return null;
  if (!couldKeepQuorum(facts)) return false;
  // Machines alone may be only some of the members, and a refusal that we cannot explain may be right.
  const listed = facts.cluster.passes.some((pass) => pass.members);
  if (!listed || diagnosis === null || facts.trouble.length > 0) return null;
  // An old report will do only where deleting the Machine takes nothing from etcd.
  const shown = (member: Member): boolean =>
    isHealthy(member) && !(listedNow && member.health?.stale);
  return survivors.every(shown) && doubts.length === 0 ? true : null;
}

function listDoubts({ cluster, updates, survivors, state, deletion }: Facts): string[] {
  if (deletion) return [];
  const others = cluster.machines.filter((machine) => machine !== state);
  const unwell = survivors.filter(isHealthy).map(({ name, machine }) => {
    const own = others.find((other) => other.name === machine);
    if (cluster.unready.includes(name)) return `the Node or the etcd pod of ${name} is not ready`;
    if (!own) return others[0] && `the Machine of ${name} is missing from the dump`;
    if (own.deleting) return `${own.name} is being deleted`;
    return own.doubtful && `the Node or the etcd pod of ${own.name} is not reported well`;
  });
  return applicable([
    ...new Set(updates.map((update) => `${describeUpdate(update)} after the last member list`)),
    ...unwell,
    state && !state.candidate && others[0] && 'the Machines were not dumped during the refusals',
  ]);
}

export function describeUpdate({ kind, name }: Update): string {
  return {
    added: `etcd added ${name}`,
    removed: `etcd removed ${name ?? 'a member'}`,
    promoted: 'etcd promoted a learner',
    unreachable: 'etcd could not reach a peer',
    stopping: `etcd stopped or raised an alarm in ${name}`,
    scaled: 'the controller scaled the control plane',
    deleted: `the controller deleted ${name ?? 'a Machine'}`,
    made: `Machine ${name} was made`,
    'lost-member': `${name} lost its member`,
    'got-member': `${name} got a member`,
  }[kind];
}
