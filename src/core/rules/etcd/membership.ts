import type { Instant, Position } from '../../model/records';
import type { Pass } from './controller-log';
import type { MachineState } from './machines';
import { isAbout, type MemberEvent } from './member-log';

/** All that a run holds on one cluster's etcd. */
export interface Cluster {
  name: string;
  namespace: string | undefined;
  passes: Pass[];
  machines: MachineState[];
  events: MemberEvent[];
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

/** A member has no name until it has started. */
const UNNAMED = 'name not set yet';

export function quorumOf(members: number): number {
  return Math.floor(members / 2) + 1;
}

export const isDown = (member: Member): boolean => member.health?.healthy === false;
export const isHealthy = (member: Member): boolean => member.health?.healthy === true;

/** A member has its Node's name, which only the Machine or a projection links to the Machine's. */
export function memberNameOf({ machines, passes }: Cluster, machine: string): string | undefined {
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

/** The members as `passes`, the last of which is "now", leave them. Undefined if nothing tells. */
export function membersAfter(cluster: Cluster, passes: Pass[]): Member[] | undefined {
  const { machines, events } = cluster;
  const names =
    passes.findLast((pass) => pass.members)?.members?.names ??
    machines
      .filter(
        (machine) =>
          !/missing etcd member|n't have an etcd member/i.test(machine.member?.message ?? ''),
      )
      .flatMap((machine) => machine.node ?? []);
  if (names.length === 0) return undefined;
  return names.map((name) => {
    const state = machines.find((machine) => machine.node === name);
    const reports: Health[] = [];
    let machine = state?.name;
    for (const pass of passes) {
      const member = pass.projection?.members.find((one) => one.name === name);
      if (!member) continue;
      machine ??= member.machine;
      const { file, line, time } = pass.projection!.record;
      reports.push({ file, line, time, healthy: member.healthy, stale: pass !== passes.at(-1) });
    }
    let health = reports.at(-1);
    // A Machine is dumped at the end, so its condition held from its last change until then.
    const condition = state?.member;
    // Bad news stands whatever the clocks say: a log with no year may be misdated.
    const isNewer = !health || health.stale || (condition?.since ?? 0) > (health.time ?? 0);
    if (condition && (isNewer || (health?.healthy && !condition.healthy))) {
      const { file, line } = state;
      health = { file, line, time: condition.since, healthy: condition.healthy, stale: false };
    }
    const probe = events.findLast((e) => e.kind === 'unreachable' && isAbout(e, state))?.record;
    if (probe && (!health || (health.healthy && (probe.time ?? 0) > (health.time ?? 0)))) {
      health = {
        file: probe.file,
        line: probe.line,
        time: probe.time,
        healthy: false,
        stale: false,
      };
    }
    const learner = name.startsWith(UNNAMED) || /learner/i.test(condition?.message ?? '');
    return { name, machine, learner, health };
  });
}
