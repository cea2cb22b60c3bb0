import { CONTROLLER, type MemberEvent } from './member-log';
import { isDown, quorumSize, type EtcdCluster, type Member } from './members';

export interface QuorumLoss {
  /** `shown`: etcd said so. `inferred`: only the count of unhealthy members says so. */
  loss: 'shown' | 'inferred' | null;
  /** Lines in which etcd has no leader or does not answer, with no sign of a leader since. */
  trouble: MemberEvent[];
}

/** An election takes a second or two. */
const LONG_WITHOUT_LEADER_MS = 30_000;

/** `member` is that of the Machine to be remediated. */
export function judgeQuorumLoss(
  cluster: EtcdCluster,
  voters: Member[],
  member: string | undefined,
): QuorumLoss {
  const { passes, events } = cluster;
  // The controller asks the leader for the member list, so a later list shows that there was one.
  const listedAt = passes.findLast((pass) => pass.members)?.members?.record.time ?? -Infinity;
  const lastWon = events.findLastIndex(({ kind }) => kind === 'leader');
  const trouble = events
    .slice(lastWon + 1)
    .filter(({ kind }) => kind === 'leaderless' || kind === 'stalled')
    .filter(({ record }) => (record.time ?? Infinity) > listedAt);
  const down = voters.filter(isDown);
  if (voters.length === 0 || !breaksQuorum(down.length, voters)) {
    return { trouble, loss: staysLeaderless(trouble, voters, member) ? 'shown' : null };
  }
  const machineSaysSo = cluster.machines.some((machine) =>
    /no leader|etcd leader/.test(machine.member?.message ?? ''),
  );
  if (trouble.length > 0 || machineSaysSo) return { trouble, loss: 'shown' };

  // A member also counts as unhealthy when the controller merely could not reach it.
  const downAt = Math.max(...down.map(({ health }) => health?.time ?? 0));
  const wonSince = (events[lastWon]?.record.time ?? -Infinity) > downAt;
  const othersDown = down.filter(({ name }) => name !== member).length;
  const answeredSince = listedAt + LONG_WITHOUT_LEADER_MS > downAt;
  const isLikely = !answeredSince || (othersDown > 1 && breaksQuorum(othersDown, voters));
  return { trouble, loss: isLikely && !wonSince ? 'inferred' : null };
}

function breaksQuorum(missing: number, voters: Member[]): boolean {
  return voters.length - missing < quorumSize(voters.length);
}

/** One cut-off member also has no leader, so the members that are left must be too few. */
function staysLeaderless(trouble: MemberEvent[], voters: Member[], member?: string): boolean {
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
