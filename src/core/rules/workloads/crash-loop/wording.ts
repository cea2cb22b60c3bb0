import { formatSeconds, plural, shorten } from '../../../model/text';
import { formatClock } from '../../../model/time';
import { workloadOf } from '../pod-names';
import { type Cause, type Exit, type Loop } from './loop';
import type { Story } from './story';

const TITLE_LENGTH = 96;

export const CAUSE_NAMES: Record<Cause, string> = {
  'api-unreachable': 'API unreachable',
  certificate: 'certificate rejected',
  'lease-lost': 'lease lost',
  oom: 'out of memory',
  probe: 'failed probe',
  killed: 'killed by a signal',
  'cannot-start': 'cannot start',
  exited: 'exited',
};

const CURES: Record<Cause, string> = {
  'api-unreachable': 'Avoid the API outage, or let the container retry instead of exiting.',
  certificate: 'Make the server’s certificate valid for this client before it connects.',
  'lease-lost':
    'Find why the lease could not be renewed: a slow API server or a starved container.',
  oom: 'Raise the container’s memory limit, or find what uses the memory.',
  probe: 'Check the probe’s port, path and timing against how long the container takes to answer.',
  killed: 'Find what sent the signal. Without OOMKilled, the exit code does not point at memory.',
  'cannot-start': 'Correct the container’s command, or the image that should hold it.',
  exited: 'Read the end of the container’s previous log.',
};

export function explainedExits({ exits }: Loop): Exit[] {
  return exits.filter(({ reason }) => reason);
}

/** Completes "it ...". */
export function whatHappened({ reason, termination }: Exit, { status }: Loop): string {
  const code = termination?.code ?? null;
  const phrases: Record<Cause, string> = {
    'api-unreachable': `could not reach the API server${reason?.lostLease ? ' and lost its lease' : ''}`,
    certificate: reason?.otherServer
      ? 'rejected a server’s certificate'
      : `rejected the API server’s certificate${reason?.fault ? `, which ${reason.fault.problem}` : ''}`,
    'lease-lost': 'lost its lease',
    oom: `ran out of memory${status?.memoryLimit ? ` (limit ${status.memoryLimit})` : ''}`,
    probe: 'was killed for failing a probe',
    killed: `was killed by a signal (exit code ${code})`,
    'cannot-start': 'could not be started',
    exited: code === null ? 'exited' : `exited with code ${code}`,
  };
  return phrases[reason?.cause ?? 'exited'];
}

export function clockOf({ time, estimated }: Exit): string {
  return time === null ? 'unknown' : `${estimated ? 'about ' : ''}${formatClock(time)}`;
}

/** `a 300 s back-off that test_widen_service_range started`. */
export function backOffPhrase({ victims, culprit, culpritDidIt }: Story): string {
  const delaySec = victims[0]?.holdingExit?.delaySec;
  const length = delaySec
    ? `${/^(?:8|1[18]$)/.test(String(delaySec)) ? 'an' : 'a'} ${formatSeconds(delaySec)} back-off`
    : 'a crash loop';
  if (!culprit) return length;
  const name = shorten(culprit.name, 80);
  return `${length} that ${culpritDidIt ? `${name} started` : `began during ${name}`}`;
}

export function titleOf(story: Story): string {
  const { loop, victims, shortfallSec, culprit, culpritDidIt } = story;
  const workload = workloadOf(loop);
  const cause = explainedExits(loop).at(-1)?.reason?.cause;
  const why = cause && cause !== 'exited' ? `: ${CAUSE_NAMES[cause]}` : '';
  const { test, confidence } = victims[0] ?? {};
  if (!test || confidence?.level === 'low') {
    if (loop.outcome === 'looping') return `${workload} is crash-looping${why}`;
    return `${workload} crash-looped${loop.outcome === 'recovered' ? ', then recovered' : ''}${why}`;
  }
  const titles = (name: string): string[] => [
    ...(culprit && culpritDidIt
      ? [`${name} failed on a crash loop that ${culprit.name} started`]
      : []),
    shortfallSec === null
      ? `${name} failed while ${workload} crash-looped${why}`
      : `${name} timed out while ${workload} was backing off`,
  ];
  const fitting = [...titles(test.name), ...titles('A test')];
  return fitting.find(({ length }) => length <= TITLE_LENGTH) ?? fitting.at(-1)!;
}

export function summaryOf(story: Story): string {
  const { loop, victims, wait, shortfallSec } = story;
  const explained = explainedExits(loop);
  const [first, last] = [explained[0], explained.at(-1)];
  const workload = workloadOf(loop);
  const name = `${workload}${loop.namespace ? ` in ${loop.namespace}` : ''}`;
  const who =
    loop.container && loop.container !== workload ? `Container ${loop.container} of ${name}` : name;
  const count = loop.restarts ? `restarted ${plural(loop.restarts, 'time')}` : 'kept exiting';
  const causes =
    !first || !last
      ? ''
      : first.reason?.cause === last.reason?.cause
        ? `: it ${whatHappened(last, loop)}`
        : `: first it ${whatHappened(first, loop)}, and last it ${whatHappened(last, loop)}`;
  const history = `${who} ${count}${causes}`;
  const test = victims[0]?.test;
  if (!test)
    return `${history}${loop.recoveredAt ? `; it has been up since ${formatClock(loop.recoveredAt)}` : ''}.`;
  const waited = wait
    ? ` after ${wait.estimated ? 'about ' : ''}${formatSeconds(wait.seconds)}`
    : '';
  const testName = shorten(test.name, 80);
  if (shortfallSec === null)
    return `${history}. Meanwhile ${testName} ${wait ? 'gave up' : 'failed'}${waited}.`;
  const isRough =
    test.timesEstimated ||
    victims[0]?.holdingExit?.estimated ||
    victims[0]?.holdingExit?.delayComputed;
  return `${testName} gave up${waited}, ${isRough ? 'about ' : ''}${formatSeconds(shortfallSec)} before the end of ${backOffPhrase(story)}. ${history}.`;
}

export function nextStepsOf({
  loop,
  victims,
  culprit,
  culpritDidIt,
  wait,
  suggestedSec,
}: Story): string[] {
  const reason = explainedExits(loop).at(-1)?.reason;
  const cause = reason?.cause ?? 'exited';
  const steps = [
    reason?.lastError
      ? `Start from its last error: ${shorten(reason.lastError, 160)}`
      : CURES[cause],
  ];
  if (culprit) {
    steps.unshift(
      culpritDidIt
        ? `The real cure is in ${culprit.name}: make it wait until ${workloadOf(loop)} is ready again, then delete the pod, which clears its back-off.`
        : `Check what ${culprit.name} changes: the loop began while it ran.`,
    );
  }
  if (suggestedSec !== null) {
    const from = wait ? ` from ${formatSeconds(wait.seconds)}` : '';
    steps.push(
      `As a stopgap, raise the wait in ${victims[0]?.test.name}${from} to ${formatSeconds(suggestedSec)}.`,
    );
  } else if (wait && (cause === 'oom' || cause === 'cannot-start')) {
    steps.push('A longer wait would not help.');
  }
  return steps;
}
