import type { FullRecord } from '../../model/records';
import type { Pass } from './controller-log';
import type { MachineState } from './machines';
import { isAbout, troubleSinceElection, type MemberEvent } from './member-log';
import {
  isDown,
  isHealthy,
  findMemberName,
  newestMembers,
  type Update,
  quorumSize,
  type EtcdCluster,
  type Member,
} from './members';
import { judgeQuorumLoss, type QuorumLoss } from './quorum-loss';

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
  safeToDelete: boolean | null;
}

interface Facts {
  cluster: EtcdCluster;
  machine: string;
  state: MachineState | undefined;
  member: string | undefined;
  refusals: Pass[];
  /** The controller deleted the Machine after all. */
  deletion: FullRecord | undefined;
  members: Member[] | undefined;
  listedNow: boolean;
  updates: Update[];
  /** Voting members, and those of them that would stay. */
  voters: Member[];
  survivors: Member[];
  learners: number;
  /** The last reconcile that still listed a member that is now gone. */
  lastListed: Pass | undefined;
  removal: MemberEvent | undefined;
  /** Lines in which etcd has no leader or does not answer, with no sign of a leader since. */
  trouble: MemberEvent[];
  quorumLoss: QuorumLoss;
}

export function assess(cluster: EtcdCluster, machine: string): Assessment {
  const facts = gather(cluster, machine);
  const diagnosis = diagnose(facts);
  return { ...facts, diagnosis, safeToDelete: safety(facts, diagnosis) };
}

function gather(cluster: EtcdCluster, machine: string): Facts {
  const own = cluster.passes.filter((pass) => pass.machine === machine);
  const refusals = own.filter((pass) => pass.refusal);
  const deleting = own.slice(own.indexOf(refusals.at(-1)!) + 1).find((pass) => pass.deletion);
  // Once the Machine is gone, the question is what held it up until then.
  const end =
    deleting && refusals.length > 0 ? cluster.passes.indexOf(refusals.at(-1)!) + 1 : undefined;
  const passes = cluster.passes.slice(0, end);
  const then = deleting ? { ...cluster, passes, machines: [], events: [] } : cluster;

  const state = cluster.machines.find(({ name }) => name === machine);
  const { members, updates } = newestMembers(then);
  const member =
    findMemberName(cluster, machine) ?? members?.find((one) => one.machine === machine)?.name;
  const listedNow = !!members?.some(({ name }) => name === member);
  const voters = members?.filter(({ learner }) => !learner) ?? [];
  const listedAt = passes.findLast((pass) => pass.members)?.members?.record.time ?? -Infinity;
  // The controller asks the leader for the member list, so a later list shows that there was one.
  const trouble = troubleSinceElection(then.events).filter(
    ({ record }) => (record.time ?? Infinity) > listedAt,
  );
  return {
    ...{ cluster, machine, state, member, refusals, members, listedNow, voters, updates },
    deletion: deleting?.deletion,
    survivors: voters.filter(({ name }) => name !== member),
    learners: Math.max(
      passes.at(-1)?.projection?.learners ?? 0,
      members?.filter(({ learner, name }) => learner && name !== member).length ?? 0,
    ),
    lastListed: listedNow
      ? undefined
      : passes.findLast((p) => p.members?.names.includes(member ?? '')),
    removal: cluster.events.find((e) => e.kind.endsWith('removed') && isAbout(e, state)),
    trouble,
    quorumLoss: judgeQuorumLoss({ cluster: then, member, voters, trouble, listedAt }),
  };
}

function diagnose(facts: Facts): Diagnosis | null {
  const { members, member, state, listedNow, survivors, refusals } = facts;
  if (facts.quorumLoss) return 'quorum-lost';
  if (!members) return null;
  if (facts.learners > 0) return 'learner-pending';
  if (survivors.some(isDown) && !couldKeepQuorum(facts)) return 'rightly-refused';
  if (!listedNow && (facts.lastListed || facts.removal)) return 'member-already-removed';
  if (state && member === undefined) return 'never-joined';
  const projected = refusals.at(-1)?.projection?.members ?? [];
  if (projected.some((one) => one.machine === facts.machine && !one.healthy))
    return 'name-mismatch';
  return listedNow && !couldKeepQuorum(facts) ? 'rightly-refused' : null;
}

/** A Machine deleted by hand can stop before its member is removed, so today's quorum must hold. */
function couldKeepQuorum({ voters, survivors }: Facts): boolean {
  return survivors.filter((member) => !isDown(member)).length >= quorumSize(voters.length);
}

function safety(facts: Facts, diagnosis: Diagnosis | null): boolean | null {
  const { members, survivors, listedNow } = facts;
  if (facts.deletion) return null;
  if (diagnosis === 'quorum-lost' || diagnosis === 'learner-pending') return false;
  if (!members) return null;
  if (!couldKeepQuorum(facts)) return false;
  // Machines alone may be only some of the members, and a refusal that we cannot explain may be right.
  const listed = facts.cluster.passes.some((pass) => pass.members);
  if (!listed || diagnosis === null || facts.trouble.length > 0) return null;
  // An old report will do only where deleting the Machine takes nothing from etcd.
  const shown = (member: Member): boolean =>
    isHealthy(member) && !(listedNow && member.health?.stale);
  return survivors.every(shown) && listDoubts(facts).length === 0 ? true : null;
}

/** Why the members and their health may no longer be as the run shows them. */
export function listDoubts({ cluster, updates, survivors, state, deletion }: Facts): string[] {
  if (deletion) return [];
  const others = cluster.machines.filter((machine) => machine !== state);
  const unwell = survivors.filter(isHealthy).flatMap(({ name, machine }) => {
    const own = others.find((other) => other.name === machine);
    if (cluster.unready.includes(name)) return `the Node or the etcd pod of ${name} is not ready`;
    if (!own) return others.length > 0 ? `the Machine of ${name} is missing from the dump` : [];
    if (own.deleting) return `${own.name} is being deleted`;
    return own.doubtful ? `the Node or the etcd pod of ${own.name} is not reported well` : [];
  });
  const isOldDump = !!state && !state.candidate && others.length > 0;
  return [
    ...new Set(updates.map(({ what }) => `${what} after the last member list`)),
    ...unwell,
    ...(isOldDump ? ['the Machines were not dumped during the refusals'] : []),
  ];
}
