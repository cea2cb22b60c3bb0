import { workloadName } from '../../cluster/identity/generated-names';
import { numberAt, stringAt, valueAt } from '../../model/collections';
import type { Fault } from '../../model/faults';
import { maskSecrets } from '../../model/secrets';
import { plural, shorten } from '../../model/text';
import { formatClock } from '../../model/time';
import { applicable } from '../shared/page';
import type { ExitCause } from './causes';
import type { ExplainedExit, Loop } from './loops';

const QUOTE_LENGTH = 200;
const GRACE_SEC = 32;

export const CAUSES: Record<ExitCause, { name: string; cure: string }> = {
  'api-unreachable': {
    name: 'API unreachable',
    cure: 'Avoid the API outage, or let the container retry instead of exiting.',
  },
  certificate: {
    name: 'certificate rejected',
    cure: 'Make the server’s certificate valid for this client before it connects.',
  },
  'lease-lost': {
    name: 'lease lost',
    cure: 'Find why the lease could not be renewed: a slow API server or a starved container.',
  },
  oom: {
    name: 'out of memory',
    cure: 'Raise the container’s memory limit, or find what uses the memory.',
  },
  probe: {
    name: 'failed probe',
    cure: 'Check the probe’s port, path and timing against how long the container takes to answer.',
  },
  killed: {
    name: 'killed by a signal',
    cure: 'Find what sent the signal. Without OOMKilled, the exit code does not point at memory.',
  },
  'cannot-start': {
    name: 'cannot start',
    cure: 'Correct the container’s command, or the image that should hold it.',
  },
  exited: { name: 'exited', cure: 'Start from its last error, and read its log up to there.' },
};

export function formatExitTime({ time, estimated }: ExplainedExit): string {
  return time === null ? 'unknown' : `${estimated ? 'about ' : ''}${formatClock(time)}`;
}

export function wordLoop(
  loop: Loop,
  pods: number,
): Pick<Fault, 'title' | 'summary' | 'nextSteps' | 'unknowns'> {
  const { pod, name, restarts, ending, endedAt, status } = loop;
  const { firstTelling: first, telling: last } = loop;
  const cause = last?.cause ?? 'exited';
  const workload = workloadName(pod);
  const place = `${workload}${pod.namespace ? ` in ${pod.namespace}` : ''}`;
  const part = status?.isInit ? 'Init container' : 'Container';
  const who = name && (name !== workload || status?.isInit) ? `${part} ${name} of ${place}` : place;
  const count = restarts ? `restarted ${plural(restarts, 'time')}` : 'kept exiting';
  const happened = !last
    ? ''
    : first && first.cause !== cause
      ? `: first it ${whatHappened(first, loop)}, and last it ${whatHappened(last, loop)}`
      : `: it ${whatHappened(last, loop)}`;
  const said = !last?.apiError && last?.said?.message;
  const lead = { probe: 'The kubelet says', 'cannot-start': 'The runtime says' }[cause as string];
  const state = { lasted: 'is crash-looping', recovered: 'crash-looped, then recovered' };
  const logs = `kubectl logs${pod.namespace ? ` -n ${pod.namespace}` : ''} ${pod.name}${name ? ` -c ${name}` : ''} --previous`;
  const isSilent = cause === 'exited' && !said;
  return {
    title: `${workload} ${state[ending as keyof typeof state] ?? 'crash-looped'}${cause === 'exited' ? '' : `: ${CAUSES[cause].name}`}`,
    summary: applicable([
      `${who} ${count}${happened}.`,
      pods > 1 && `${plural(pods - 1, 'other pod')} of it did the same.`,
      ending === 'recovered' && endedAt && `It has worked since ${formatClock(endedAt)}.`,
      said && `${lead ?? 'Its last error'}: ${shorten(maskSecrets(said), QUOTE_LENGTH)}`,
    ]).join(' '),
    nextSteps: [isSilent ? `Read why it exits: ${logs}` : CAUSES[cause].cure],
    unknowns: listUnknowns(loop, isSilent),
  };
}

/** Completes "it ...". */
function whatHappened(exit: ExplainedExit, { spec, exits }: Loop): string {
  const { cause = 'exited', apiError, loss } = exit;
  const code = [...exits, exit].findLast((each) => each.code !== undefined)?.code ?? null;
  const limit = stringAt(spec, 'resources', 'limits', 'memory');
  const problem = apiError?.problem;
  const phrases: Record<ExitCause, string> = {
    'api-unreachable': `could not reach the API server${loss ? ' and lost its lease' : ''}`,
    certificate: apiError
      ? `rejected the API server’s certificate${problem ? `, which ${problem}` : ''}`
      : 'rejected a server’s certificate',
    'lease-lost': 'lost its lease',
    oom: `ran out of memory${limit ? ` (limit ${limit})` : ''}`,
    probe: 'was killed for failing a probe',
    killed: `was killed by a signal (exit code ${code})${fitsLivenessProbe(exit, spec) ? ', about when its liveness probe would give up on it' : ''}`,
    'cannot-start': 'could not be started',
    exited: code === null ? 'exited' : `exited with code ${code}`,
  };
  return phrases[cause];
}

/** Without Events, the length of its run is the only sign of the probe. */
function fitsLivenessProbe({ termination }: ExplainedExit, spec: unknown): boolean {
  const probe = valueAt(spec, 'livenessProbe');
  if (!probe || !termination?.started || !termination.finished) return false;
  const period = numberAt(probe, 'periodSeconds') ?? 10;
  const retries = (numberAt(probe, 'failureThreshold') ?? 3) - 1;
  const earliest = (numberAt(probe, 'initialDelaySeconds') ?? 0) + period * retries;
  const overSec = (termination.finished - termination.started) / 1000 - earliest;
  return overSec >= 0 && overSec <= period + GRACE_SEC;
}

function listUnknowns({ exits: [first], ending, misdatedLog }: Loop, isSilent: boolean): string[] {
  const when = first?.time ? `, at ${formatExitTime(first)}` : '';
  return applicable([
    isSilent
      ? 'Why it exits. The container’s previous log would show it.'
      : first && !first.cause && `The cause of the first exit on record${when}: its log is gone.`,
    misdatedLog &&
      `When the earlier exits were. ${misdatedLog} gives no time zone, and its clock does not agree with the pod’s status, so it is left out.`,
    ending === 'unknown' &&
      'Whether it recovered or was deleted. A later list of pods would show it.',
  ]);
}
