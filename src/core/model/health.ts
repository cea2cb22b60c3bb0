import { listAt, numberAt, stringAt, valueAt } from './collections';
import type { Instant } from './records';
import { parseInstant } from './time';

/** A text that the body lacks is ''. */
export interface Condition {
  type: string;
  status: string;
  reason: string;
  message: string;
  since: Instant | null;
}

/** As the API writes it. */
export type ConditionBody = Partial<Omit<Condition, 'since'>> & { lastTransitionTime?: string };

/**
 * `recovered`: it worked again by the end of `range`. `removed`: its subject was deleted then,
 * still broken. `lasted`: it held when the run last looked. `unknown`: the run does not say.
 */
export type Ending = 'recovered' | 'removed' | 'lasted' | 'unknown';

/** Condition types that report trouble when they are true. */
export const BAD_WHEN_TRUE =
  /Pressure|Unavailable|Degraded|Fail|Error|Stalled|Problem|Deadlock|Remaining|DisruptionTarget|Unhealthy|NotReady|Invalid|Readonly/;
const BAD_UNLESS_TRUE =
  /(?:Ready|Available|Healthy|Scheduled|Initialized|Established|Succeeded|Synced|Reconciled|Accepted|Programmed|Admitted|ResolvedRefs)$/;
const GOOD_ENDING = /(?<!Not)(?:Ready|Available|Healthy|Progressing|Upgradeable)$/;
const BAD_PHASE = /pending|fail|error|unknown|lost|terminating|provisioning|deleting|degraded/i;
const ROLE_TAINT = /^node-role\.kubernetes\.io\//;

export function readConditions(body: unknown): Condition[] {
  return conditionBodies(body).map((each) => ({
    type: each.type!,
    status: String(each.status),
    reason: stringAt(each, 'reason') ?? '',
    message: stringAt(each, 'message') ?? '',
    since: parseInstant(each.lastTransitionTime),
  }));
}

export function readCondition(body: unknown, type: string): Condition | undefined {
  return readConditions(body).find((condition) => condition.type === type);
}

/** Indexing looks at every body, and is spared the parsing of times. */
function conditionBodies(body: unknown): ConditionBody[] {
  return listAt(body, 'status', 'conditions').filter(
    (condition): condition is ConditionBody => stringAt(condition, 'type') !== undefined,
  );
}

export function isBadCondition({ type = '', status, reason }: ConditionBody): boolean {
  if (reason === 'ProgressDeadlineExceeded') return true;
  // A type may start with the name of a controller, such as `ProblemDetector`.
  if (BAD_WHEN_TRUE.test(type) && !GOOD_ENDING.test(type)) return String(status) === 'True';
  return BAD_UNLESS_TRUE.test(type) && String(status) !== 'True' && reason !== 'PodCompleted';
}

/** Whether a body of any kind shows something pending, failed, not ready or being deleted. */
export function isUnwell(body: unknown): boolean {
  const status = valueAt(body, 'status');
  const count = (key: string): number => numberAt(status, key) ?? 0;
  const phase = stringAt(status, 'phase');
  return (
    stringAt(body, 'metadata', 'deletionTimestamp') !== undefined ||
    BAD_PHASE.test(phase ?? '') ||
    conditionBodies(body).some(isBadCondition) ||
    (phase !== 'Succeeded' && listAt(status, 'containerStatuses').some(isNotReady)) ||
    Math.max(count('replicas'), numberAt(body, 'spec', 'replicas') ?? 0) > readyReplicas(status) ||
    count('desiredNumberScheduled') > count('numberReady') ||
    count('failed') > 0 ||
    valueAt(body, 'spec', 'unschedulable') === true ||
    listAt(body, 'spec', 'taints').some((taint) => !ROLE_TAINT.test(stringAt(taint, 'key') ?? ''))
  );
}

export function hasRestarted(body: unknown): boolean {
  return ['containerStatuses', 'initContainerStatuses'].some((key) =>
    listAt(body, 'status', key).some((each) => (numberAt(each, 'restartCount') ?? 0) > 0),
  );
}

/** A custom kind may count its replicas in other words, or not at all. */
function readyReplicas(status: unknown): number {
  const isCounted = ['replicas', 'readyReplicas'].some(
    (key) => numberAt(status, key) !== undefined,
  );
  return isCounted ? (numberAt(status, 'readyReplicas') ?? 0) : Infinity;
}

function isNotReady(container: unknown): boolean {
  return valueAt(container, 'ready') === false || !!valueAt(container, 'state', 'waiting');
}
