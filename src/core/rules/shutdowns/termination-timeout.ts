import type { FindingDraft } from '../../model/findings';
import { formatSeconds } from '../../model/text';
import { parseGoDuration, toIso } from '../../model/time';
import type { Rule, RuleContext } from '../unported';
import { phaseLane } from './chart';
import { type Complaint, readComplaints } from './complaints';
import { citeMark } from './evidence';
import type { Phase } from './marks';
import { at, phaseSection } from './sections';
import { nameOf, sameInstance } from './servers';
import { findShutdowns, type Shutdown } from './shutdowns';
import { linkTo, redTestsAfter, severityFor, TITLES } from './tests';

const PHRASE = 'kube-apiserver did not terminate within';
/** Past the longest kill deadline. */
const LOOK_BACK_MS = 330_000;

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
  description: 'Finds API servers that were still shutting down at their kill deadline.',
  phrases: [PHRASE],
  async run(context) {
    const complaints = await readComplaints(context.store, 'GracefulTerminationTimeout', PHRASE);
    const shutdowns = await context.shared(findShutdowns);
    return complaints.map((complaint) => describe(context, complaint, shutdowns));
  },
};

function describe({ tests }: RuleContext, complaint: Complaint, all: Shutdown[]): FindingDraft {
  const { instance, time, message, evidence } = complaint;
  const deadlineSec = parseGoDuration(
    /terminate within (\w+(?:\.\d\w*)?)/.exec(message)?.[1] ?? '',
  );
  const shutdown = all.findLast(
    ({ instance: other, start }) =>
      sameInstance(other, instance) && start <= time && time - start <= LOOK_BACK_MS,
  );
  const reached = shutdown?.marks.findLast((mark) => mark.time <= time);
  const deadline = deadlineSec === null ? 'in time' : `within ${formatSeconds(deadlineSec)}`;
  const title = `${nameOf(instance)} did not terminate ${deadline}`;
  const lastSeen = reached
    ? `it was last seen ${LAST_SEEN[reached.phase]}`
    : 'the run does not show how far it got';
  const explained = complaint.asEvent ? redTestsAfter(tests, TITLES.timeout, time) : [];
  const moment = {
    label: 'Kill deadline',
    from: time,
    to: null,
    tone: 'bad',
    at: evidence[0] && at(evidence[0]),
  } as const;
  return {
    severity: severityFor(explained, 'warning'),
    title,
    summary: `The server was still running at its kill deadline; ${lastSeen}.`,
    identity: [reached?.phase ?? 'unknown'],
    facts: {
      node: instance.node,
      reportedAt: toIso(time),
      deadlineSec,
      lastPhase: reached?.phase ?? null,
    },
    evidence: [...evidence, ...(reached ? [citeMark(reached)] : [])],
    confidence: {
      level: reached ? 'high' : 'medium',
      reason: "The server's supervisor reported it.",
    },
    range: { from: shutdown?.start ?? time, to: time },
    nextSteps: [
      'Read the last lines of termination.log before the deadline for what the server was waiting on.',
    ],
    unknowns: reached
      ? []
      : [
          `Which phase it was stuck in. ${instance.node ?? '<node>'}-termination.log would settle it.`,
        ],
    ...linkTo(tests, TITLES.timeout, explained, () => `${title}: ${lastSeen}`),
    sections: shutdown ? [phaseSection(shutdown)] : [],
    chart: shutdown && {
      kind: 'lanes',
      title: `Shutdown of ${nameOf(instance)}`,
      lanes: [phaseLane(shutdown), { label: 'Supervisor', spans: [moment] }],
      bands: [],
    },
    spans: [{ ...moment, group: 'shutdowns', lane: nameOf(instance) }],
  };
}
