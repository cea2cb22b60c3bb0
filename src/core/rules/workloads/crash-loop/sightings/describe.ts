import type { FullRecord, Instant } from '../../../../model/records';
import { cite } from '../../../unported';
import { BACK_OFF_EVENT, PROBE_KILL, statusLabel } from './objects';
import { printedAt, timeAgo } from './printed';
import { type Sighting, stateOfWaiting, type Status, type Termination } from './sighting';

/** A `Key: value` line and the lines indented below it. */
interface Entry {
  key: string;
  value: string;
  indent: number;
  record: FullRecord;
  children: Entry[];
}

const KEY_AND_VALUE = /^([\w .-]{1,253}):(?:\s+(.*))?$/;
const EVENT_AGE = /^(?:Normal|Warning) +\w+ +(\w+)(?: \(x\d+ over (\w+)\))? /;

/** Reads the output of `kubectl describe pod`, from its `Name:` line on. */
export function describedPod(records: readonly FullRecord[]): Sighting[] {
  const top = outline(records);
  const pod = child(top, 'Name')?.value;
  if (!pod) return [];
  const node = child(top, 'Node')?.value.split('/')[0];
  const namespace = child(top, 'Namespace')?.value ?? null;
  const where = { namespace, pod, node: node === '<none>' ? undefined : node };
  const isOver = /^(?:Succeeded|Failed|Terminating)/.test(child(top, 'Status')?.value ?? '');
  const statuses = ['Init Containers', 'Containers'].flatMap((key) =>
    (child(top, key)?.children ?? []).flatMap((container): Status[] => {
      const status = statusOf(container, key === 'Init Containers');
      if (!status) return [];
      const state = isOver ? 'done' : status.state;
      return [{ ...status, ...where, state, address: child(top, 'IP')?.value }];
    }),
  );
  const events = (child(top, 'Events')?.children ?? []).flatMap(({ record }): Sighting[] => {
    const backOff = BACK_OFF_EVENT.exec(record.message);
    const match = backOff ?? PROBE_KILL.exec(record.message);
    if (!match) return [];
    const [, age, over = age] = EVENT_AGE.exec(record.message.trim()) ?? [];
    const seen = { ...where, container: match[1] ?? null, time: timeAgo(record, age) };
    if (!backOff) {
      const evidence = cite(record, 'The kubelet kills it for a failed probe');
      return [{ ...seen, kind: 'probe-kill', evidence }];
    }
    const evidence = cite(record, 'An Event reports the back-off');
    return [{ ...seen, kind: 'event', since: timeAgo(record, over), evidence }];
  });
  return [...statuses, ...events];
}

function outline(records: readonly FullRecord[]): Entry[] {
  const top: Entry[] = [];
  const open: Entry[] = [];
  for (const record of records) {
    const text = record.message.slice(0, 500).split('\n', 1)[0]!;
    const indent = text.search(/\S/);
    if (indent < 0) continue;
    const [, key = '', value = ''] = KEY_AND_VALUE.exec(text.trim()) ?? [];
    while (open.length > 0 && open.at(-1)!.indent >= indent) open.pop();
    const isNextObject = key === 'Name' || top.at(-1)?.key === 'Events';
    if (open.length === 0 && top.length > 0 && isNextObject) break;
    const entry = { key, value, indent, record, children: [] };
    (open.at(-1)?.children ?? top).push(entry);
    open.push(entry);
  }
  return top;
}

function child(entries: Entry[] | undefined, key: string): Entry | undefined {
  return entries?.find((entry) => entry.key === key);
}

function statusOf(
  { key, children }: Entry,
  isInit: boolean,
): Omit<Status, 'namespace' | 'pod'> | null {
  const [now, count] = [child(children, 'State'), child(children, 'Restart Count')];
  if (!now || !count) return null;
  const restarts = Number(count.value) || 0;
  const reason = child(now.children, 'Reason')?.value;
  const terminations = [child(children, 'Last State'), now].flatMap(terminationOf);
  const hasFinished = isInit && terminations.at(-1)?.code === 0;
  const states: Record<string, Status['state']> = {
    Running: 'running',
    Terminated: hasFinished ? 'done' : 'down',
  };
  return {
    kind: 'status',
    container: key,
    time: printedAt(now.record),
    evidence: cite(count.record, statusLabel(reason ?? now.value, restarts)),
    restarts,
    state: states[now.value] ?? stateOfWaiting(reason),
    ready: child(children, 'Ready')?.value !== 'False',
    terminations,
    waitingReason: reason,
    runningSince: now.value === 'Running' ? timeOf(now, 'Started') : null,
    memoryLimit: child(child(children, 'Limits')?.children, 'memory')?.value,
  };
}

function terminationOf(state: Entry | undefined): Termination[] {
  if (state?.value !== 'Terminated') return [];
  const code = child(state.children, 'Exit Code')?.value;
  const termination = {
    started: timeOf(state, 'Started'),
    finished: timeOf(state, 'Finished'),
    code: code ? Number(code) : null,
    reason: child(state.children, 'Reason')?.value ?? null,
    message: child(state.children, 'Message')?.value,
  };
  return [termination];
}

function timeOf(state: Entry, key: string): Instant | null {
  const text = child(state.children, key)?.value ?? '';
  // Go's zero time is printed as the year 0001, which `Date` takes for 2001.
  const time = / [12]\d{3} /.test(text) ? Date.parse(text) : NaN;
  return time > 0 ? time : null;
}
