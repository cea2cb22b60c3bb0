import type { FindingDraft } from '../../model/findings';
import type { Instant } from '../../model/records';
import { formatClock, parseInstant, toIso } from '../../model/time';
import type { Rule, RuleContext } from '../unported';
import { type Complaint, readComplaints } from './complaints';
import { citeMark } from './evidence';
import { at, phaseSection } from './sections';
import { nameOf, sameInstance } from './servers';
import { findShutdowns, type Shutdown } from './shutdowns';
import { linkTo, redTestsAfter, severityFor, TITLES } from './tests';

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
  description: 'Finds API servers whose previous process did not shut down gracefully.',
  phrases: [PHRASE],
  async run(context) {
    const complaints = await readComplaints(context.store, 'NonGracefulTermination', PHRASE);
    const shutdowns = await context.shared(findShutdowns);
    return complaints.map((complaint) => describe(context, complaint, shutdowns));
  },
};

function describe({ tests }: RuleContext, complaint: Complaint, all: Shutdown[]): FindingDraft {
  const { instance, time, message, evidence } = complaint;
  const previousStart = parseInstant(PREVIOUS_START.exec(message)?.[1]);
  const shutdown = lastShutdown(complaint, previousStart ?? time - LOOK_BACK_MS, all);
  const reached = shutdown?.marks.at(-1);
  const ending = !shutdown
    ? 'no-shutdown-seen'
    : shutdown.phases.finished
      ? 'finished'
      : 'cut-short';
  const title = `${nameOf(instance)} did not terminate gracefully`;
  const titles = [
    ...(complaint.asEvent ? [TITLES.ungraceful] : []),
    // The logged warning always comes with the event, even where the run lacks that log.
    TITLES.ungracefulInLog,
  ];
  const explained = titles.map((name) => redTestsAfter(tests, name, time));
  const links = titles.map((name, index) =>
    linkTo(tests, name, explained[index] ?? [], () => `${title}: ${ENDINGS[ending].words}`),
  );
  const place = evidence[0] && at(evidence[0]);
  return {
    severity: severityFor(explained.flat(), 'warning'),
    title,
    summary: `At ${formatClock(time)} a new process found that the one before it had not exited cleanly; ${ENDINGS[ending].words}.`,
    identity: [ending],
    facts: {
      node: instance.node,
      reportedAt: toIso(time),
      previousStartedAt: toIso(previousStart),
      ending,
      lastPhase: reached?.phase ?? null,
    },
    evidence: [...evidence, ...(reached ? [citeMark(reached)] : [])],
    confidence: { level: 'medium', reason: 'The server reports the fact, but not what caused it.' },
    range: { from: shutdown?.start ?? time, to: time },
    nextSteps: [ENDINGS[ending].step],
    unknowns: [
      `What ended the previous process. The journal of ${instance.node ?? 'its node'} and the container's previous log would settle it.`,
    ],
    explains: links.flatMap((link) => link.explains),
    hints: links.flatMap((link) => link.hints),
    sections: shutdown ? [phaseSection(shutdown)] : [],
    spans: [
      {
        group: 'shutdowns',
        lane: nameOf(instance),
        label: 'Ungraceful termination found',
        from: time,
        to: null,
        tone: 'bad',
        at: place,
      },
    ],
  };
}

function lastShutdown(
  { instance, time }: Complaint,
  since: Instant,
  all: readonly Shutdown[],
): Shutdown | undefined {
  return all.findLast(
    (shutdown) =>
      sameInstance(shutdown.instance, instance) &&
      shutdown.marks.some((mark) => mark.time >= since && mark.time <= time),
  );
}
