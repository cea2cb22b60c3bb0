import { isMonitored, supervisorWarnings } from '../../cluster/api-servers';
import type { Fault } from '../../model/faults';
import { formatClock, parseInstant, toIso } from '../../model/time';
import type { Monitor } from '../../model/monitors';
import { describeServer, warningFault } from '../shared/api-servers';
import { caughtBy } from '../shared/monitored-fault';
import type { Rule } from '../rule';
import { applicable } from '../shared/page';

const PHRASE = 'did not terminate gracefully';
const PREVIOUS_START = /started at (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d+)? [+-]\d{4})/;
/** How far back to look when the message does not date the previous process. */
const LOOK_BACK_MS = 600_000;

const ENDINGS = {
  'no-shutdown-seen': {
    words: 'the run shows no shutdown of it, so it may have crashed, been killed or lost its node',
    step: "Look for a crash, an OOM kill or a reboot just before this in the node's journal.",
  },
  'cut-short': {
    words: 'its shutdown began but is not seen to finish',
    step: "Look in the node's journal for what stopped it: the kubelet's grace period, or a reboot.",
  },
  finished: {
    words:
      'its shutdown did finish, so the two processes may only have overlapped on the lock file',
    step: "Compare the old container's exit with the new one's start in the node's journal.",
  },
};

export const ungracefulTerminationRule: Rule = {
  name: 'ungraceful-termination',
  phrases: [PHRASE],
  async run(context) {
    const warnings = await supervisorWarnings(context, 'NonGracefulTermination', PHRASE);
    return warnings.map((warning): Fault => {
      const { server, time, message, event, shutdowns } = warning;
      const previousStart = parseInstant(PREVIOUS_START.exec(message)?.[1]);
      const since = previousStart ?? time - LOOK_BACK_MS;
      const shutdown = shutdowns.findLast(({ marks }) =>
        marks.some((mark) => mark.time >= since && mark.time <= time),
      );
      const seen = shutdown?.phases.finished ? 'finished' : 'cut-short';
      const ending = shutdown ? seen : 'no-shutdown-seen';
      const { words, step } = ENDINGS[ending];
      const title = `${describeServer(server)} did not terminate gracefully`;
      // The logged warning always comes with the Event, even where the run lacks that log.
      const monitors = applicable<Monitor>([
        event && isMonitored(event) && 'ungraceful',
        'ungracefulInLog',
      ]);
      const label = 'Ungraceful termination found';
      const common = warningFault(warning, label, shutdown, shutdown?.marks.at(-1));
      return {
        ...common,
        ...caughtBy(monitors, {
          shows: 'an ungraceful termination',
          mark: () => `${title}: ${words}`,
        }),
        title,
        summary: `At ${formatClock(time)} a new process found that the one before it had not exited cleanly; ${words}.`,
        identity: [ending],
        facts: { ...common.facts, previousStartedAt: toIso(previousStart), ending },
        nextSteps: [step],
        certainty: { level: 'medium', reason: 'The server reports the fact, but not its cause.' },
        unknowns: [
          `What ended the previous process. The journal of ${server.node ?? 'its node'} and the container's previous log would settle it.`,
        ],
      };
    });
  },
};
