import { groupBy, stringAt, valueAt } from '../../model/collections';
import { Flag, type FullRecord, type Instant } from '../../model/records';
import { parseGoDuration } from '../../model/time';
import type { ServerEvent } from './events';
import { httpFields } from './http-line';

/** The worst first. */
export const OUTCOMES = ['serverError', 'served', 'throttled', 'rejected', 'unknown'] as const;
export type Outcome = (typeof OUTCOMES)[number];
export type Outcomes = Record<Outcome, number>;

/** One request, from whichever line tells most about it. */
export interface Request {
  auditId?: string;
  received: Instant;
  verb: string;
  path: string;
  agent: string;
  user?: string;
  /** The peer's address, without its port. */
  address: string;
  /** With its port, which only the server's log has. */
  connection?: string;
  code?: number;
  outcome: Outcome;
  /** Why it got 429. */
  refusal?: string;
  record: Pick<FullRecord, 'file' | 'line' | 'source' | 'fields' | 'message' | 'time' | 'node'>;
}

export const SHUTDOWN_REFUSAL = 'shutdown';
const FAIRNESS = 'priority and fairness';
const PROBE = /^\/(?:readyz|livez|healthz)(?:$|\/)/;
const WARNING = /Request to "([^"]*)" \(source IP ([^,]*), user agent "([^"]*)"\)/;

export function isProbe({ path }: Request): boolean {
  return PROBE.test(path);
}

/** A loopback address does not say so: any client on the node may use one. */
export function isOwnClient({ user, agent }: Request): boolean {
  return user ? user === 'system:apiserver' : agent.startsWith('kube-apiserver/');
}

export function isExternal(request: Request): boolean {
  return !isProbe(request) && !isOwnClient(request);
}

export function countOutcomes(requests: readonly Request[]): Outcomes {
  const counts = { served: 0, throttled: 0, serverError: 0, rejected: 0, unknown: 0 };
  for (const { outcome } of requests) counts[outcome]++;
  return counts;
}

function annotation(request: Request, name: string): string | undefined {
  return stringAt(request.record.fields, 'annotations', name);
}

export function isAnnotatedLate(request: Request): boolean {
  const graceful = annotation(request, 'openshift.io/during-graceful');
  if (graceful !== undefined) return !graceful.includes('loopback=true');
  const shutdown = annotation(request, 'apiserver.k8s.io/shutdown') ?? '';
  return shutdown.includes('late=true') && !shutdown.includes('self=true');
}

export function isAnnotatedEarly(request: Request): boolean {
  const startup = annotation(request, 'apiserver.k8s.io/startup') ?? '';
  const note =
    annotation(request, 'openshift.io/unready') ??
    (startup.includes('early=true') ? startup : null);
  return note !== null && !/loopback=true|self=true/.test(note);
}

/** A request has up to three lines, and a client may reuse an audit ID. */
export function fromAuditLines(records: readonly FullRecord[]): Request[] {
  const stages = groupBy(
    records,
    (r) => `${stringAt(r.fields, 'auditID') ?? r.id}/${r.time}/${r.node}`,
  );
  return [...stages.values()].flatMap((lines) => {
    const record = lines.findLast((line) => line.code) ?? lines[0];
    if (!record || record.time === null) return [];
    const { fields, code } = record;
    const addresses = valueAt(fields, 'sourceIPs');
    return {
      auditId: stringAt(fields, 'auditID'),
      received: record.time,
      verb: record.verb ?? '',
      path: withoutQuery(stringAt(fields, 'requestURI')),
      agent: record.agent ?? '',
      user: record.user,
      address: Array.isArray(addresses) ? String(addresses.at(-1) ?? '') : '',
      code,
      outcome: classifyCode(code),
      refusal: code === 429 ? auditedRefusal(record) : undefined,
      record,
    };
  });
}

/** Reads the server's HTTP line, which is written when the request ends. */
export function fromHttpLine(record: FullRecord, rejectingFrom: Instant): Request[] {
  const older = 'userAgent' in record.fields ? null : httpFields(record.message);
  const text = (key: string): string | undefined => older?.get(key) ?? stringAt(record.fields, key);
  if (record.time === null || !text('URI') || !text('verb')) return [];
  const received = record.time - (parseGoDuration(text('latency') ?? '') ?? 0) * 1000;
  const code =
    Number(text('resp') ?? record.fields.resp) || (record.fields.hijacked ? 101 : undefined);
  // The shutdown filters answer before priority and fairness adds its keys.
  const rejected = (code === 429 || code === 503) && !text('apf_pl') && received >= rejectingFrom;
  const throttledBy = text('apf_execution_time') ? 'the handler' : FAIRNESS;
  return [
    {
      auditId: text('audit-ID'),
      received,
      verb: text('verb')?.toLowerCase() ?? '',
      path: withoutQuery(text('URI')),
      agent: text('userAgent') ?? '',
      ...peer(text('srcIP')),
      code,
      outcome: rejected ? 'rejected' : classifyCode(code),
      refusal: code !== 429 ? undefined : rejected ? SHUTDOWN_REFUSAL : throttledBy,
      record,
    },
  ];
}

/** Reads OpenShift's warning about a late or early request, which does not give the answer. */
export function fromWarning(record: FullRecord): Request[] {
  const [, path, connection, agent] = WARNING.exec(record.message) ?? [];
  if (path === undefined || record.time === null) return [];
  return [unanswered(record, record.time, { path, connection, agent })];
}

function unanswered(
  record: Request['record'],
  received: Instant,
  { path, connection, agent = '' }: { path?: string; connection?: string; agent?: string },
): Request {
  const unknown = { verb: '', outcome: 'unknown' } as const;
  return { ...unknown, ...peer(connection), received, path: withoutQuery(path), agent, record };
}

/** The request that a LateConnections or NonReadyRequests event gives as its example. */
export function fromEvent({ file, line, time, message }: ServerEvent): Request {
  const example = /from "([^"]*)"(?:, user agent "([^"]*)")?(?:, accessing ([^\s)]*))?/;
  const [, connection, agent, path] = example.exec(message) ?? [];
  const record = { file, line, time, message, source: 'event', fields: {} } as const;
  return unanswered(record, time, { path, connection, agent });
}

function classifyCode(code: number | undefined): Outcome {
  if (!code) return 'unknown';
  if (code === 429) return 'throttled';
  return code >= 500 ? 'serverError' : 'served';
}

function auditedRefusal({ fields, flags, subresource }: FullRecord): string {
  const message = stringAt(fields, 'responseStatus', 'message') ?? '';
  if (subresource === 'eviction' && flags & Flag.statusHasReason) return 'disruption budget';
  if (message.startsWith('storage is (re)initializing')) return 'watch cache not ready';
  if (/too large resource version/i.test(message)) return 'watch cache behind';
  return flags & (Flag.allowed | Flag.statusHasReason) ? 'the handler' : FAIRNESS;
}

function peer(connection: string | undefined): Pick<Request, 'address' | 'connection'> {
  return { connection, address: (connection ?? '').replace(/:\d+$/, '').replace(/^\[|\]$/g, '') };
}

function withoutQuery(uri = ''): string {
  return uri.split('?', 1)[0] ?? '';
}
