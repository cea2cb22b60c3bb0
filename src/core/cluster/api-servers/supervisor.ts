import { cite } from '../../model/cite';
import type { Evidence } from '../../model/findings';
import type { Instant } from '../../model/records';
import { agree } from '../../model/subjects';
import type { Store } from '../../store/store';
import { isMonitored, serverEvents } from './events';
import {
  KUBE_APISERVER,
  LOG_SOURCES,
  sameServer,
  type ServerId,
  serverThatWrote,
} from './identity';

/** A warning of the wrapper that supervises kube-apiserver, sent as an Event and also logged. */
export interface SupervisorWarning {
  server: ServerId;
  time: Instant;
  message: string;
  evidence: Evidence[];
  /** Its Event is where origin's monitors look. */
  monitored: boolean;
}

/** An Event is sent as soon as the API can be reached, which may be well after the line. */
const SAME_WARNING_MS = 60_000;

export async function supervisorWarnings(
  store: Store,
  reason: string,
  phrase: string,
): Promise<SupervisorWarning[]> {
  const warnings = (await serverEvents(store, [reason])).map((event): SupervisorWarning => {
    const evidence = [cite(event, `The ${reason} event`)];
    return { ...event, evidence, monitored: isMonitored(event) };
  });
  const logged = new Set<SupervisorWarning>();
  for (const line of await store.find({ source: LOG_SOURCES, phrases: [phrase] })) {
    const server = serverThatWrote(store, line);
    const { time, message } = line;
    // Test output and other programs' logs quote these words.
    const isOwnLog = line.pod !== undefined || /termination|apiserver[^/!]*$/.test(line.file);
    if (server?.program !== KUBE_APISERVER || !isOwnLog || time === null) continue;
    let warning = warnings.find(
      (known) =>
        (server.node
          ? sameServer(known.server, server)
          : agree(known.server.cluster, server.cluster)) &&
        Math.abs(known.time - time) <= SAME_WARNING_MS,
    );
    if (!warning)
      warnings.push((warning = { server, time, message, evidence: [], monitored: false }));
    if (!logged.has(warning)) warning.evidence.push(cite(line, "The warning in the server's log"));
    logged.add(warning);
  }
  return warnings.sort((a, b) => a.time - b.time);
}
