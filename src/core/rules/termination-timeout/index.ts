import {
  isMonitored,
  LONGEST_SHUTDOWN_MS,
  type Phase,
  supervisorWarnings,
} from '../../cluster/api-servers';
import type { Fault } from '../../model/faults';
import { formatSeconds } from '../../model/text';
import { parseGoDuration } from '../../model/time';
import { describeServer, phaseLane, warningFault } from '../shared/api-servers';
import { caughtBy } from '../shared/monitored-fault';
import type { Rule } from '../rule';
import { applicable, laneChart } from '../shared/page';

const PHRASE = 'kube-apiserver did not terminate within';
const DEADLINE = /terminate within (\w+(?:\.\d\w*)?)/;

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
  phrases: [PHRASE],
  async run(context) {
    const warnings = await supervisorWarnings(context, 'GracefulTerminationTimeout', PHRASE);
    return warnings.map((warning): Fault => {
      const { server, time, message, event, shutdowns } = warning;
      const deadlineSec = parseGoDuration(DEADLINE.exec(message)?.[1] ?? '');
      const shutdown = shutdowns.findLast(
        ({ start }) => start <= time && time - start <= LONGEST_SHUTDOWN_MS,
      );
      const reached = shutdown?.marks.findLast((mark) => mark.time <= time);
      const lane = describeServer(server);
      const title = `${lane} did not terminate ${deadlineSec === null ? 'in time' : `within ${formatSeconds(deadlineSec)}`}`;
      const lastSeen = reached
        ? `it was last seen ${LAST_SEEN[reached.phase]}`
        : 'the run does not show how far it got';
      const common = warningFault(warning, 'Kill deadline', shutdown, reached);
      const deadline = { label: 'Supervisor', spans: common.spans };
      return {
        ...common,
        ...caughtBy(event && isMonitored(event) ? ['timeout'] : [], {
          shows: 'a shutdown that took too long',
          mark: () => `${title}: ${lastSeen}`,
        }),
        title,
        summary: `The server was still running at its kill deadline; ${lastSeen}.`,
        identity: [reached?.phase ?? 'unknown'],
        facts: { ...common.facts, deadlineSec },
        nextSteps: [
          'Read the last lines of termination.log before the deadline for what the server was waiting on.',
        ],
        unknowns: applicable([
          !reached &&
            `Which phase it was stuck in. ${server.node ?? '<node>'}-termination.log would settle it.`,
        ]),
        chart: shutdown && laneChart(`Shutdown of ${lane}`, [phaseLane(shutdown), deadline]),
      };
    });
  },
};
