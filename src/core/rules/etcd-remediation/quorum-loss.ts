import type { Instant } from '../../model/records';
import { CONTROLLER, type MemberEvent } from './member-log';
import { isDown, quorumSize, type EtcdCluster, type Member } from './members';

/** `shown`: etcd said so. `inferred`: only the count of unhealthy members says so. */
export type QuorumLoss = 'shown' | 'inferred' | null;

interface Signs {
  cluster: EtcdCluster;
  /** The member of the Machine to be remediated. */
  member: string | undefined;
  voters: Member[];
  trouble: MemberEvent[];
  /** When etcd last answered the controller with its member list. */
  listedAt: Instant;
}

/** An election takes a second or two. */
const LONG_WITHOUT_LEADER_MS = 30_000;

export function judgeQuorumLoss(signs: Signs): QuorumLoss {
  const { cluster, member, voters, trouble, listedAt } = signs;
  const down = voters.filter(isDown);
  if (voters.length === 0 || !breaksQuorum(down.length, voters)) {
    return staysLeaderless(signs) ? 'shown' : null;
  }
  const machineSaysSo = cluster.machines.some((machine) =>
    /no leader|etcd leader/.test(machine.member?.message ?? ''),
  );
  if (trouble.length > 0 || machineSaysSo) return 'shown';

  // A member also counts as unhealthy when the controller merely could not reach it.
  const downAt = Math.max(...down.map(({ health }) => health?.time ?? 0));
  const wonAt = cluster.events.findLast(({ kind }) => kind === 'leader')?.record.time ?? -Infinity;
  if (wonAt > downAt) return null;
  const othersDown = down.filter(({ name }) => name !== member).length;
  const answeredSince = listedAt + LONG_WITHOUT_LEADER_MS > downAt;
  return !answeredSince || (othersDown > 1 && breaksQuorum(othersDown, voters)) ? 'inferred' : null;
}

function breaksQuorum(missing: number, voters: Member[]): boolean {
  return voters.length - missing < quorumSize(voters.length);
}

/** One cut-off member also has no leader, so the members that are left must be too few. */
function staysLeaderless({ trouble, voters, member }: Signs): boolean {
  const lines = trouble.filter(({ kind }) => kind === 'leaderless');
  const lasted = (lines.at(-1)?.record.time ?? NaN) - (lines[0]?.record.time ?? NaN);
  if (!(lasted >= LONG_WITHOUT_LEADER_MS)) return false;
  const writers = new Set(lines.map(({ writer }) => writer));
  if (writers.has(CONTROLLER) || voters.length === 0) return true;
  const wrote = ({ name, machine }: Member): boolean =>
    writers.has(name) || writers.has(machine ?? name);
  const out = voters.filter((voter) => isDown(voter) || wrote(voter));
  // A log that names no member may be that of the Machine already known to be in trouble.
  const nameless = new Set(lines.filter((e) => e.writer === e.record.file).map((e) => e.writer));
  const mayBeCounted = out.some(({ name }) => name === member) && nameless.size > 0;
  return breaksQuorum(out.length + nameless.size - Number(mayBeCounted), voters);
}
