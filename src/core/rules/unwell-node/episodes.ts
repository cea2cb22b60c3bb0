import type { ClusterObject } from '../../cluster';
import { readConditions } from '../../model/health';
import type { Instant, Position } from '../../model/records';

/** A node's conditions, and the Events that mark each as it begins and ends. */
export const AILMENTS = {
  Ready: { begins: 'NodeNotReady', ends: 'NodeReady' },
  DiskPressure: { begins: 'NodeHasDiskPressure', ends: 'NodeHasNoDiskPressure' },
  MemoryPressure: { begins: 'NodeHasInsufficientMemory', ends: 'NodeHasSufficientMemory' },
  PIDPressure: { begins: 'NodeHasInsufficientPID', ends: 'NodeHasSufficientPID' },
} as const;
export type Ailment = keyof typeof AILMENTS;

export interface Sign extends Position {
  time: Instant | null;
  bad: boolean;
  message: string;
  /** From the node's status, which says more than an Event. */
  stated: boolean;
}

/** An unbroken run of bad signs, and the good one that ended it. */
export interface Episode {
  signs: Sign[];
  end: Sign | undefined;
}

export async function findEpisodes(node: ClusterObject, ailment: Ailment): Promise<Episode[]> {
  const { begins, ends } = AILMENTS[ailment];
  const signs: Sign[] = [];
  for (const { reason, first, last, message, file, line } of await node.events()) {
    if (reason !== begins && reason !== ends) continue;
    for (const time of new Set([first, last])) {
      signs.push({ file, line, time, message, bad: reason === begins, stated: false });
    }
  }
  for (const { body, file, line, time } of await node.snapshots()) {
    const condition = readConditions(body).find(({ type }) => type === ailment);
    if (!condition) continue;
    const bad = ailment === 'Ready' ? condition.status !== 'True' : condition.status === 'True';
    const message = condition.message || condition.reason;
    for (const at of new Set([condition.since ?? time, time])) {
      signs.push({ file, line, time: at, message, bad, stated: true });
    }
  }
  signs.sort(
    (a, b) => (a.time ?? Infinity) - (b.time ?? Infinity) || Number(b.bad) - Number(a.bad),
  );
  const episodes: Episode[] = [];
  for (const sign of signs) {
    const open = episodes.at(-1)?.end ? undefined : episodes.at(-1);
    if (open && sign.bad) open.signs.push(sign);
    else if (open) open.end = sign;
    else if (sign.bad) episodes.push({ signs: [sign], end: undefined });
  }
  return episodes;
}
