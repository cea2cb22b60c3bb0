import { stringAt, valueAt } from '../../model/collections';
import { Flag, type Content, type Instant } from '../../model/records';
import { parseInstant } from '../../model/time';
import { parseJson } from './json-bytes';

export type AuditEvent = Record<string, unknown>;

/** The text columns that come from the event itself. */
export const EVENT_FIELDS = [
  'level',
  'verb',
  'stage',
  'user',
  'agent',
  'resource',
  'subresource',
  'namespace',
  'name',
  'path',
] as const;

export interface EventColumns {
  /** NaN when not known, as is `duration`. */
  time: Instant;
  duration: number;
  code: number;
  flags: number;
  text: Record<(typeof EVENT_FIELDS)[number], string | undefined>;
}

const STAGES = ['RequestReceived', 'ResponseStarted', 'ResponseComplete', 'Panic'];
const MAX_CODE = 999;
const TROUBLE = /[{,]"(?:reason":|status":"[FU]|phase":(?!"[RS])|ready":f|restartCount":[1-9])/;
const ANNOTATION_FLAGS = new Map<string, number>([
  ['openshift.io/during-graceful', Flag.shutdownAnnotated],
  ['apiserver.k8s.io/shutdown', Flag.shutdownAnnotated],
  ['openshift.io/unready', Flag.startupAnnotated],
  ['apiserver.k8s.io/startup', Flag.startupAnnotated],
]);

/** Lenient, because it is asked only inside a file that is known to be an audit log. */
export function isEvent(data: unknown): data is AuditEvent {
  const has = (key: string): boolean => stringAt(data, key) !== undefined;
  return (has('auditID') || has('verb')) && (has('stage') || has('requestURI'));
}

/** Strict enough to claim a file: digests and client logs also carry an `auditID`. */
export function provesAuditLog(event: AuditEvent): boolean {
  if (stringAt(event, 'apiVersion')?.startsWith('audit.k8s.io/')) return true;
  return (
    STAGES.includes(stringAt(event, 'stage') ?? '') &&
    stringAt(event, 'verb') !== undefined &&
    ['user', 'objectRef', 'responseStatus'].some((key) => typeof event[key] === 'object')
  );
}

/** The events of an EventList or of a bare array. */
export function listedEvents(data: unknown): AuditEvent[] {
  const items = Array.isArray(data) ? data : valueAt(data, 'items');
  return Array.isArray(items) ? items.filter(isEvent) : [];
}

export function eventColumns(event: AuditEvent): EventColumns {
  const received = parseInstant(event.requestReceivedTimestamp) ?? parseInstant(event.timestamp);
  const resource = stringAt(event, 'objectRef', 'resource');
  return {
    time: received ?? NaN,
    duration: secondsBetween(received ?? NaN, parseInstant(event.stageTimestamp) ?? NaN),
    code: statusCode(event),
    flags: eventFlags(event),
    text: {
      level: stringAt(event, 'level'),
      verb: stringAt(event, 'verb'),
      stage: stringAt(event, 'stage'),
      user: stringAt(event, 'user', 'username'),
      agent: stringAt(event, 'userAgent'),
      resource,
      subresource: stringAt(event, 'objectRef', 'subresource'),
      namespace: stringAt(event, 'objectRef', 'namespace'),
      name: stringAt(event, 'objectRef', 'name'),
      path: resource === undefined ? requestPath(event) : undefined,
    },
  };
}

/** Empty for a record whose file has changed since it was indexed. */
export function parseEvent(text: string): AuditEvent {
  return (parseJson(text) ?? {}) as AuditEvent;
}

export function decodeEvent(text: string): Content {
  const fields = JSON.parse(text) as AuditEvent;
  const words = [stringAt(fields, 'verb'), requestPath(fields), statusCode(fields)];
  return { message: words.filter(Boolean).join(' '), fields };
}

/** 0 when there is none. Some log shippers turn numbers into strings. */
function statusCode(event: AuditEvent): number {
  const value = valueAt(event, 'responseStatus', 'code');
  const code = typeof value === 'number' || typeof value === 'string' ? Number(value) : 0;
  return Number.isInteger(code) && code > 0 && code <= MAX_CODE ? code : 0;
}

function requestPath(event: AuditEvent): string | undefined {
  return stringAt(event, 'requestURI')?.split('?', 1)[0] || undefined;
}

/** Rounds away the error of subtracting two large floats. */
function secondsBetween(from: Instant, to: Instant): number {
  return Math.floor((to - from) * 1000 + 0.5) / 1e6;
}

function eventFlags(event: AuditEvent): number {
  let flags = stringAt(event, 'responseStatus', 'reason') ? Flag.statusHasReason : 0;
  const { annotations, requestObject, responseObject } = event;
  if (requestObject != null) flags |= Flag.hasRequestBody;
  if (TROUBLE.test(JSON.stringify([requestObject, responseObject]))) flags |= Flag.troubleInBody;
  if (typeof annotations !== 'object' || annotations === null) return flags;
  for (const key of Object.keys(annotations)) {
    flags |= ANNOTATION_FLAGS.get(key) ?? 0;
    if (key.startsWith('apiserver.latency.k8s.io/')) flags |= Flag.latencyAnnotated;
  }
  const decision = valueAt(annotations, 'authorization.k8s.io/decision');
  if (decision === 'allow') flags |= Flag.allowed;
  if (decision === 'forbid') flags |= Flag.forbidden;
  return flags;
}
