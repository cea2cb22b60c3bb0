import { numberAt, stringAt, valueAt } from '../../model/collections';
import type { Content, Instant } from '../../model/records';
import { parseInstant } from '../../model/time';
import type { RecordWriter } from '../format';
import type { Item } from './syntax';

export interface ObjectReference {
  apiVersion?: string;
  kind?: string;
  namespace?: string;
  name?: string;
  uid?: string;
  /** Such as `spec.containers{etcd}`. */
  fieldPath?: string;
}

/** An Event of either API group in the core shape: the `fields` of an event record. */
export interface KubeEvent {
  type?: string;
  reason?: string;
  message: string;
  involvedObject: ObjectReference;
  related?: ObjectReference;
  action?: string;
  /** Also taken from `series`. */
  count: number;
  firstTimestamp?: string;
  lastTimestamp?: string;
  eventTime?: string;
  series?: { count?: number; lastObservedTime?: string };
  source: { component?: string; host?: string };
  reportingComponent?: string;
  reportingInstance?: string;
  metadata: { name?: string; namespace?: string; uid?: string; creationTimestamp?: string };
}

/** Hexadecimal Unix nanoseconds, from 2006 to 2079. */
const NAME_SUFFIX = /\.([12][0-9a-f]{15})$/;
const CONTAINER_PATH = /^spec\.\w*[cC]ontainers\{(.+)\}$/;

/** Null for anything but an Event. Audit events share the kind but have no subject. */
export function toEvent(data: unknown): KubeEvent | null {
  const subject = valueAt(data, 'involvedObject') ?? valueAt(data, 'regarding');
  if (!subject || (stringAt(data, 'kind') ?? 'Event') !== 'Event') return null;
  const text = (...keys: string[]): string | undefined => stringAt(data, ...keys);
  const related = valueAt(data, 'related');
  const source = valueAt(data, 'source') ?? valueAt(data, 'deprecatedSource');
  const seriesCount = numberAt(data, 'series', 'count');
  return {
    type: text('type'),
    reason: text('reason'),
    message: text('message') ?? text('note') ?? '',
    involvedObject: toReference(subject),
    related: related ? toReference(related) : undefined,
    action: text('action'),
    count: seriesCount || numberAt(data, 'count') || numberAt(data, 'deprecatedCount') || 1,
    firstTimestamp: text('firstTimestamp') ?? text('deprecatedFirstTimestamp'),
    lastTimestamp: text('lastTimestamp') ?? text('deprecatedLastTimestamp'),
    eventTime: text('eventTime'),
    series: valueAt(data, 'series')
      ? { count: seriesCount, lastObservedTime: text('series', 'lastObservedTime') }
      : undefined,
    source: compact(source, ['component', 'host']),
    reportingComponent: text('reportingComponent') ?? text('reportingController'),
    reportingInstance: text('reportingInstance'),
    metadata: compact(valueAt(data, 'metadata'), ['name', 'namespace', 'uid', 'creationTimestamp']),
  };
}

export function isMisnamedEvent(data: unknown): boolean {
  if ((stringAt(data, 'kind') ?? 'Event') === 'Event') return false;
  return !!(valueAt(data, 'involvedObject') ?? valueAt(data, 'regarding'));
}

function toReference(data: unknown): ObjectReference {
  return compact(data, ['apiVersion', 'kind', 'namespace', 'name', 'uid', 'fieldPath']);
}

/** The Event behind a record whose source is `event`. */
export function toKubeEvent(record: Content): KubeEvent {
  return record.fields as unknown as KubeEvent;
}

/** When it last happened. */
export function lastSeen(event: KubeEvent): Instant | null {
  const { series, lastTimestamp, eventTime, firstTimestamp } = event;
  return firstKnown(event, [series?.lastObservedTime, lastTimestamp, eventTime, firstTimestamp]);
}

/** When it first happened. */
export function firstSeen(event: KubeEvent): Instant | null {
  return firstKnown(event, [event.firstTimestamp, event.eventTime]);
}

function firstKnown(event: KubeEvent, stamps: (string | undefined)[]): Instant | null {
  const suffix = NAME_SUFFIX.exec(event.metadata.name ?? '')?.[1];
  const named = suffix ? Number(BigInt(`0x${suffix}`) / 1000n) / 1000 : null;
  for (const stamp of stamps) {
    const time = parseInstant(stamp);
    // Go writes its zero time as the year 1.
    if (time === null || time <= 0) continue;
    return named !== null && Math.floor(named / 1000) * 1000 === time ? named : time;
  }
  return named ?? parseInstant(event.metadata.creationTimestamp);
}

export function containerIn(fieldPath = ''): string | undefined {
  return CONTAINER_PATH.exec(fieldPath)?.[1];
}

export function writeEvent(writer: RecordWriter, event: KubeEvent, item: Item): void {
  const { involvedObject: subject, source, reportingInstance } = event;
  const program = source.component ?? event.reportingComponent;
  // Schedulers call themselves `<component>-<host>`.
  const instance = reportingInstance?.startsWith(`${program}-`)
    ? reportingInstance.slice(`${program}-`.length)
    : reportingInstance;
  writer.add(item.line, item.offset, item.length, lastSeen(event) ?? NaN, 0);
  writer.setText(JSON.stringify(event));
  writer.column('namespace').set(subject.namespace ?? event.metadata.namespace);
  writer.column('name').set(subject.name);
  writer.column('kind').set(subject.kind);
  writer.column('reason').set(event.reason);
  writer.column('level').set(event.type === 'Warning' ? 'warning' : 'info');
  writer.column('node').set(source.host ?? instance);
  writer.column('program').set(program);
  if (subject.kind === 'Pod') {
    writer.column('pod').set(subject.name);
    writer.column('container').set(containerIn(subject.fieldPath));
  }
}

export function decodeEvent(text: string): Content {
  const fields = JSON.parse(text) as Record<string, unknown>;
  return { message: stringAt(fields, 'message') ?? '', fields };
}

/** Those of `keys` that hold text. */
function compact<Key extends string>(
  data: unknown,
  keys: readonly Key[],
): Partial<Record<Key, string>> {
  const kept: Partial<Record<Key, string>> = {};
  for (const key of keys) {
    const value = stringAt(data, key);
    if (value !== undefined) kept[key] = value;
  }
  return kept;
}
