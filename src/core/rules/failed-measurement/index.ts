import {
  isAboutApiLatency,
  type MeasurementFailure,
  measurementFailures,
  reportedViolations,
  startupPhases,
} from '../../cluster/measurements';
import { cite, pointAt } from '../../model/cite';
import { groupBy } from '../../model/collections';
import type { Fault } from '../../model/faults';
import { escapeRegExp, formatSeconds, shorten } from '../../model/text';
import { parseGoDuration } from '../../model/time';
import type { Store } from '../../store/store';
import type { Rule } from '../rule';
import { markMeasurement } from '../shared/measurements';
import { table } from '../shared/page';

const TOO_SLOW = /too high latency (\d+)th percentile: got (\S+) expected: ([\w.µ]+)/;
const PHASES: Record<string, string> = {
  create_to_schedule: 'waiting for the scheduler',
  schedule_to_run: 'starting on the node',
  run_to_watch: 'waiting for the status to be reported',
};
/** By how the name of a method starts. */
const NEXT_STEPS = Object.entries({
  APIResponsiveness:
    'Add the build log or the APIResponsiveness summary to the run: they name the slow rows.',
  WaitFor:
    'Read the events of the objects that it names, and the scheduler’s log, to see why their pods did not run.',
  PodStartupLatency:
    'Read the log of the part that was slow: the scheduler before a pod is bound, the kubelet after.',
  '': 'Read the build log just before this failure, and the measurement’s summary if it wrote one.',
});

export const failedMeasurementRule: Rule = {
  name: 'failed-measurement',
  async run({ store }) {
    const violations = [...(await reportedViolations({ store })).values()];
    const hasRow = violations.some(({ failures }) => failures[0]);
    const failures = (await measurementFailures({ store })).filter(
      (failure) => failure.rows.length === 0 && !(hasRow && isAboutApiLatency(failure)),
    );
    const groups = groupBy(failures, ({ method, identifier }) => `${method}\n${identifier}`);
    return Array.from(groups.values(), (group) => describe(store, group));
  },
};

function describe(store: Store, failures: MeasurementFailure[]): Fault {
  const { message } = failures[0]!;
  const [method, identifier] = [failures[0]!.method!, failures[0]!.identifier!];
  const [, percentile, got = '', expected = ''] = TOO_SLOW.exec(message) ?? [];
  const [gotSec, thresholdSec] = [parseGoDuration(got), parseGoDuration(expected)];
  const what = method === 'PodStartupLatency' ? 'Pod start-up' : identifier;
  const title =
    gotSec !== null && thresholdSec !== null
      ? `${what} is too slow: perc${percentile} ${formatSeconds(gotSec)}, limit ${formatSeconds(thresholdSec)}`
      : shorten(`${identifier} failed: ${message.replace(/(?<=timed out): .*/, '')}`, 90);
  const phases = startupPhases(store, failures[0]!);
  const [longest] = phases
    .filter(({ phase }) => Object.hasOwn(PHASES, phase))
    .sort((a, b) => b.perc99Sec - a.perc99Sec);
  const rows = phases.map((each) => ({
    cells: [each.phase, ...[each.perc50Sec, each.perc90Sec, each.perc99Sec].map(formatSeconds)],
    at: pointAt(each),
  }));
  const pattern = new RegExp(`${method}\\s-\\s${escapeRegExp(identifier)}\\serror:`);
  const summary = longest
    ? `The slowest pods spent longest ${PHASES[longest.phase]} (perc99 ${formatSeconds(longest.perc99Sec)}).`
    : `The ${method} measurement reported: ${shorten(message, 300)}`;
  return {
    title,
    summary,
    identity: [method, identifier],
    facts: { method, identifier, message: shorten(message, 1000), gotSec, thresholdSec },
    evidence: [cite(failures[0]!, 'The measurement failed')],
    certainty: {
      level: 'low',
      reason: 'This is the measurement’s own report. Its cause was not analysed.',
    },
    range: null,
    nextSteps: [NEXT_STEPS.find(([prefix]) => method.startsWith(prefix))![1]],
    subjects: [],
    ending: 'lasted',
    explains: 'nothing',
    symptoms: [{ seenBy: 'measurement', pattern, shows: 'this measurement’s error' }],
    hints: [markMeasurement(identifier, failures, title)],
    sections: table('Phases of start-up', ['Phase', 'perc50', 'perc90', 'perc99'], rows),
  };
}
