import {
  allShutdowns,
  API_SERVER_PHRASES,
  LONGEST_SHUTDOWN_MS,
  type Phase,
  sameServer,
  serverSubject,
  supervisorWarnings,
} from '../../cluster/api-servers';
import { markAt } from '../../model/cite';
import type { Fault } from '../../model/faults';
import { formatSeconds } from '../../model/text';
import { parseGoDuration, toIso } from '../../model/time';
import { citeMark, describeServer, phaseLane, phaseSection } from '../shared/api-servers';
import { caughtBy } from '../shared/monitored-fault';
import type { Rule } from '../rule';

const PHRASE = 'kube-apiserver did not terminate within';

const LAST_SEEN: Record<Phase, string> = {
  started: 'in its shutdown delay',
  hooksDone: 'in its shutdown delay',
  delayOver: 'waiting for hooks or requests in flight',
  rejecting: 'waiting for requests in flight',
  drained: 'closing its listener',
  closed: 'waiting for open connections to end',
  finished: 'done with its requests but still running',
};

export const terminationTimeoutRule: Rule = {
  name: 'termination-timeout',
  phrases: [PHRASE, ...API_SERVER_PHRASES],
  async run(context) {
    const { store } = context;
    const warnings = await supervisorWarnings(store, 'GracefulTerminationTimeout', PHRASE);
    const shutdowns = await allShutdowns(context);
    return warnings.map(({ server, time, message, evidence, monitored }): Fault => {
      const deadlineSec = parseGoDuration(
        /terminate within (\w+(?:\.\d\w*)?)/.exec(message)?.[1] ?? '',
      );
      const shutdown = shutdowns.findLast(
        (each) =>
          sameServer(each.server, server) &&
          each.start <= time &&
          time - each.start <= LONGEST_SHUTDOWN_MS,
      );
      const reached = shutdown?.marks.findLast((mark) => mark.time <= time);
      const lane = describeServer(server);
      const title = `${lane} did not terminate ${deadlineSec === null ? 'in time' : `within ${formatSeconds(deadlineSec)}`}`;
      const lastSeen = reached
        ? `it was last seen ${LAST_SEEN[reached.phase]}`
        : 'the run does not show how far it got';
      const moment = markAt(evidence[0], time, 'Kill deadline', 'bad');
      return {
        ...caughtBy(monitored ? ['timeout'] : [], {
          shows: 'a shutdown that took too long',
          mark: () => `${title}: ${lastSeen}`,
        }),
        title,
        summary: `The server was still running at its kill deadline; ${lastSeen}.`,
        identity: [reached?.phase ?? 'unknown'],
        facts: {
          node: server.node,
          reportedAt: toIso(time),
          deadlineSec,
          lastPhase: reached?.phase ?? null,
        },
        evidence: [...evidence, ...citeMark(reached)],
        nextSteps: [
          'Read the last lines of termination.log before the deadline for what the server was waiting on.',
        ],
        subjects: [serverSubject(server)],
        range: { from: shutdown?.start ?? time, to: time },
        unknowns: reached
          ? []
          : [
              `Which phase it was stuck in. ${server.node ?? '<node>'}-termination.log would settle it.`,
            ],
        sections: shutdown ? [phaseSection(shutdown)] : [],
        chart: shutdown && {
          kind: 'lanes',
          title: `Shutdown of ${lane}`,
          lanes: [phaseLane(shutdown), { label: 'Supervisor', spans: [moment] }],
          bands: [],
        },
        spans: [{ ...moment, group: 'shutdowns', lane }],
      };
    });
  },
};
