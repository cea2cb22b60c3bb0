import {
  type MeasurementFailure,
  isAboutApiLatency,
  MEASUREMENT_PHRASES,
  measurementFailures,
  reportedViolations,
  startupDocuments,
} from '../../cluster/measurements';
import { cite } from '../../model/cite';
import { groupBy } from '../../model/collections';
import type { Fault } from '../../model/faults';
import type { Section } from '../../model/findings';
import { escapeRegExp, formatSeconds, shorten } from '../../model/text';
import { parseGoDuration } from '../../model/time';
import type { Store } from '../../store/store';
import type { Rule } from '../rule';
import { markMeasurement } from '../shared/measurements';

const TOO_SLOW = /too high latency (\d+)th percentile: got (\S+) expected: ([\w.µ]+)/;
const PHASES: Record<string, string> = {
  create_to_schedule: 'waiting for the scheduler',
  schedule_to_run: 'starting on the node',
  run_to_watch: 'waiting for the status to be reported',
};

export const failedMeasurementRule: Rule = {
  name: 'failed-measurement',
  phrases: MEASUREMENT_PHRASES,
  async run({ store }) {
    const hasRow = [...(await reportedViolations(store)).values()].some(
      ({ failures }) => failures[0],
    );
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
  const phases =
    method === 'PodStartupLatency' ? startupPhases(store, identifier, failures[0]!.loadTest) : null;
  const summary = phases?.longest
    ? `The slowest pods spent longest ${phases.longest}.`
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
    nextSteps: [nextStepFor(method)],
    subjects: [],
    ending: 'lasted',
    explains: 'nothing',
    symptoms: [
      {
        pattern: new RegExp(`${method}\\s-\\s${escapeRegExp(identifier)}\\serror:`),
        shows: 'this measurement’s error',
        seenBy: 'measurement',
      },
    ],
    hints: [markMeasurement(identifier, failures, title)],
    sections: phases ? [phases.section] : [],
  };
}

function nextStepFor(method: string): string {
  if (method.startsWith('APIResponsiveness')) {
    return 'Add the build log or the APIResponsiveness summary to the run: they name the slow rows.';
  }
  if (method.startsWith('WaitFor')) {
    return 'Read the events of the objects that it names, and the scheduler’s log, to see why their pods did not run.';
  }
  if (method === 'PodStartupLatency') {
    return 'Read the log of the part that was slow: the scheduler before a pod is bound, the kubelet after.';
  }
  return 'Read the build log just before this failure, and the measurement’s summary if it wrote one.';
}

function startupPhases(
  store: Store,
  identifier: string,
  loadTest: string | null,
): { section: Section; longest: string | undefined } | null {
  const wanted = `PodStartupLatency_${identifier}_${loadTest ?? ''}`;
  const all = store.documents(startupDocuments);
  const file = all.find((each) => each.file.split(/[/!]/).at(-1)!.startsWith(wanted))?.file;
  const phases = all.filter((each) => each.file === file);
  if (phases.length === 0) return null;
  const longest = phases
    .filter(({ data }) => Object.hasOwn(PHASES, data.phase))
    .sort((a, b) => b.data.perc99Sec - a.data.perc99Sec)[0];
  const rows = phases.map(({ file, line, data }) => ({
    cells: [data.phase, ...[data.perc50Sec, data.perc90Sec, data.perc99Sec].map(formatSeconds)],
    at: { file, line },
  }));
  return {
    section: {
      title: 'Phases of start-up',
      columns: ['Phase', 'perc50', 'perc90', 'perc99'],
      rows,
    },
    longest:
      longest && `${PHASES[longest.data.phase]} (perc99 ${formatSeconds(longest.data.perc99Sec)})`,
  };
}
