import type { FullRecord } from '../../../../model/records';
import { cite } from '../../../unported';
import { BACK_OFF_EVENT, statusLabel } from './objects';
import { ageSeconds, printedAt, timeAgo } from './printed';
import { type Sighting, stateOfWaiting, type Status } from './sighting';

const NAME = '[a-z0-9][a-z0-9.-]{0,252}';
const POD_ROW = new RegExp(
  String.raw`^\s{0,20}(?:(${NAME}) +)?(?:pod/)?(${NAME}) +(\d+)/(\d+) +(?:Init:)?([\w:/]+) +(\d+)(?: \((\w+) ago\))? +(\w+)`,
);
const EVENT_ROW = new RegExp(
  String.raw`^\s{0,20}(?:(${NAME}) +)?(\d\w{1,8})(?: \(x\d+ over (\w+)\))? +Warning +BackOff +[Pp]od/(${NAME}) `,
);

/** A row of `kubectl get pods`. Its restarts are the sum over the pod's containers. */
export function podRow(record: FullRecord): Status | null {
  const match = POD_ROW.exec(record.message);
  if (!match) return null;
  const [, namespace = null, pod = '', ready, total, status = '', restarts, ago, age] = match;
  const hasExited = /^(?:Error|OOMKilled|ContainerCannotRun)$/.test(status);
  // In a back-off, kubectl's `(4m7s ago)` dates the last exit.
  const finished = status === 'CrashLoopBackOff' ? timeAgo(record, ago) : null;
  const exit = { started: null, finished, code: null, reason: hasExited ? status : null };
  return {
    kind: 'status',
    namespace,
    pod,
    container: null,
    time: printedAt(record),
    evidence: cite(record, statusLabel(status, Number(restarts))),
    restarts: Number(restarts),
    state: status === 'Running' ? 'running' : hasExited ? 'down' : stateOfWaiting(status),
    ready: ready === total,
    terminations: hasExited || finished !== null ? [exit] : [],
    waitingReason: status,
    podAgeSec: ageSeconds(age) ?? undefined,
  };
}

/** A row of `kubectl get events`. */
export function eventRow(record: FullRecord): Sighting | null {
  const backOff = BACK_OFF_EVENT.exec(record.message);
  const match = backOff && EVENT_ROW.exec(record.message);
  if (!match) return null;
  const [, namespace, age, over, pod = ''] = match;
  return {
    kind: 'event',
    namespace: namespace ?? /_([a-z0-9-]+)\(/.exec(record.message)?.[1] ?? null,
    pod,
    container: backOff[1] ?? null,
    time: timeAgo(record, age),
    since: timeAgo(record, over),
    evidence: cite(record, 'An Event reports the back-off'),
  };
}
