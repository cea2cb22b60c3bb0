import type { FullRecord, Instant } from '../../model/records';
import { agree } from '../../model/subjects';
import { type ServerEvent, serverEvents } from './events';
import {
  KUBE_APISERVER,
  LOG_SOURCES,
  sameServer,
  type ServerId,
  serverThatWrote,
} from './identity';
import { allShutdowns, type RunWithServers } from './servers';
import type { Shutdown } from './shutdowns';

/** A warning of the wrapper that supervises kube-apiserver, sent as an Event and also logged. */
export interface SupervisorWarning {
  server: ServerId;
  time: Instant;
  message: string;
  event?: ServerEvent;
  logged?: FullRecord;
  /** All of that server's. */
  shutdowns: Shutdown[];
}

/** An Event is sent as soon as the API can be reached, which may be well after the line. */
const SAME_WARNING_MS = 60_000;

export async function supervisorWarnings(
  run: RunWithServers,
  reason: string,
  phrase: string,
): Promise<SupervisorWarning[]> {
  const { store } = run;
  const events = await serverEvents(store, [reason]);
  const warnings: Omit<SupervisorWarning, 'shutdowns'>[] = events.map((event) => ({
    ...event,
    event,
  }));
  for (const logged of await store.find({ source: LOG_SOURCES, phrases: [phrase] })) {
    const server = serverThatWrote(store, logged);
    const { time, message, pod, file } = logged;
    // Test output and other programs' logs quote these words.
    const isOwnLog = pod !== undefined || /termination|apiserver[^/!]*$/.test(file);
    if (server?.program !== KUBE_APISERVER || !isOwnLog || time === null) continue;
    const isOwn = (other: ServerId): boolean =>
      server.node ? sameServer(other, server) : agree(other.cluster, server.cluster);
    const known = warnings.find(
      (each) => isOwn(each.server) && Math.abs(each.time - time) <= SAME_WARNING_MS,
    );
    if (known) known.logged ??= logged;
    else warnings.push({ server, time, message, logged });
  }
  const all = await allShutdowns(run);
  return warnings
    .map((one) => ({
      ...one,
      shutdowns: all.filter(({ server }) => sameServer(server, one.server)),
    }))
    .sort((a, b) => a.time - b.time);
}
