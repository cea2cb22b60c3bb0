import { startupDocuments } from '../../formats/measurements';
import { groupBy } from '../../model/collections';
import type { FindingDraft, Section } from '../../model/findings';
import { formatSeconds, shorten } from '../../model/text';
import { parseGoDuration } from '../../model/time';
import type { Store } from '../../store/store';
import type { Rule, RuleContext } from '../unported';
import { configOf, failuresOf, isAboutApiLatency, loadTestOf, type Failure } from './failures';

const TOO_SLOW = /too high latency (\d+)th percentile: got (\S+) expected: ([\w.µ]+)/;
const PHASES: Record<string, string> = {
  create_to_schedule: 'waiting for the scheduler',
  schedule_to_run: 'starting on the node',
  run_to_watch: 'waiting for the status to be reported',
};

export const failedMeasurementRule: Rule = {
  name: 'failed-measurement',
  description: 'A ClusterLoaderV2 measurement that failed for a reason other than a slow API row.',
  async run(context: RuleContext) {
    const hasRow = context.findings.some(
      ({ rule, severity }) => rule === 'api-latency' && severity === 'error',
    );
    const failures = (await context.shared(failuresOf)).filter(
      (failure) => failure.rows.length === 0 && !(hasRow && isAboutApiLatency(failure)),
    );
    const groups = groupBy(failures, ({ method, identifier }) => `${method}\n${identifier}`);
    return Array.from(groups.values(), (group) => findingOf(context.store, group));
  },
};

function findingOf(store: Store, failures: Failure[]): FindingDraft {
  const { message, at, test } = failures[0]!;
  const [method, identifier] = [failures[0]!.method!, failures[0]!.identifier!];
  const [, percentile, got = '', expected = ''] = TOO_SLOW.exec(message) ?? [];
  const [gotSec, thresholdSec] = [parseGoDuration(got), parseGoDuration(expected)];
  const subject = method === 'PodStartupLatency' ? 'Pod start-up' : identifier;
  const title =
    gotSec !== null && thresholdSec !== null
      ? `${subject} is too slow: perc${percentile} ${formatSeconds(gotSec)}, limit ${formatSeconds(thresholdSec)}`
      : shorten(`${identifier} failed: ${message.replace(/(?<=timed out): .*/, '')}`, 90);
  const phases =
    method === 'PodStartupLatency'
      ? startupPhases(store, identifier, test && loadTestOf(test))
      : null;
  const summary = phases?.longest
    ? `The slowest pods spent longest ${phases.longest}.`
    : `The ${method} measurement reported: ${shorten(message, 300)}`;
  return {
    severity: 'error',
    title,
    summary,
    identity: [method, identifier],
    facts: { method, identifier, message: shorten(message, 1000), gotSec, thresholdSec },
    evidence: [{ ...at, label: 'The measurement failed' }],
    confidence: {
      level: 'low',
      reason: 'This is the measurement’s own report. Its cause was not analysed.',
    },
    range: null,
    nextSteps: [nextStepFor(method)],
    explains: [...new Set(failures.flatMap((failure) => failure.test?.id ?? []))],
    hints: [
      {
        kind: 'measurement',
        identifier,
        action: 'gather',
        config: configOf(failures),
        message: title,
      },
    ],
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
