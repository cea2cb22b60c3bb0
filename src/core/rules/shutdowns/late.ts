import { Flag, type TimeRange } from '../../model/records';
import type { Filter, Store } from '../../store/store';
import { HTTP_PHRASES } from '../http-line';
import { annotatesLateRequests, auditOf } from './audit-logs';
import { coversAudit, coversTimes, QUIET_MS } from './coverage';
import { joinHttpLines, joinWarnings } from './joins';
import { SAME_MOMENT_MS } from './marks';
import {
  annotation,
  fromAuditLines,
  fromHttpLine,
  fromNotice,
  fromWarning,
  isOwnClient,
  isProbe,
  type Request,
} from './request';
import { serverLines } from './server-logs';
import { LONGEST_DRAIN_MS, type Shutdown } from './shutdowns';

export interface LateTraffic {
  /** In time order, each once. */
  requests: Request[];
  /** The server's annotation, not the clock, said which audited requests were late. */
  annotated: boolean;
  auditCovers: boolean;
  /** The server logged each request, so its rejections can be counted. */
  hasHttpLog: boolean;
  httpCovers: boolean;
  /** Selects the server's audit records. */
  audit: Filter | null;
}

const LATE_PHRASE = 'through a connection created very late';
export const TRAFFIC_PHRASES = [...HTTP_PHRASES, 'userAgent', LATE_PHRASE];

export async function findLateTraffic(store: Store, shutdown: Shutdown): Promise<LateTraffic> {
  const { start, lateFrom, delayOver, closed, phases, lateEvent } = shutdown;
  // Rejections go on while requests drain, on open connections even after the listener closes.
  const last = (phases.closed ? closed : closed + LONGEST_DRAIN_MS) + SAME_MOMENT_MS;
  const audit = auditOf(store, shutdown);
  const annotated = audit !== null && annotatesLateRequests(store, shutdown.instance.server);
  const audited = audit ? await readAudited(store, audit, shutdown, last) : [];

  const from = Math.max(start, lateFrom - QUIET_MS);
  const lines = await serverLines(store, shutdown, { from, to: last }, TRAFFIC_PHRASES);
  const rejectingFrom = phases.delayOver ? delayOver - 1000 : lateFrom;
  const logged = lines.flatMap((line) => fromHttpLine(line, rejectingFrom));
  const warned = lines.filter((line) => line.message.includes(LATE_PHRASE)).flatMap(fromWarning);

  const inSpan = ({ received }: Request): boolean => received >= lateFrom && received <= closed;
  const onlyLogged = joinHttpLines(audited, logged);
  const { confirmed, onlyWarned } = joinWarnings([...audited, ...onlyLogged], warned);
  const requests = [
    ...audited.filter((r) => (annotated ? isAnnotatedLate(r) : inSpan(r) || confirmed.has(r))),
    ...onlyLogged.filter((r) => r.outcome === 'rejected' || confirmed.has(r) || inSpan(r)),
    ...onlyWarned,
  ].filter((request) => !isProbe(request.path) && !isOwnClient(request));
  // The event is proof of one late request, whatever else was lost.
  if (lateEvent && requests.length === 0) requests.push(fromNotice(lateEvent));

  const served: TimeRange = { from: lateFrom, to: delayOver };
  return {
    requests: requests.sort((a, b) => a.received - b.received),
    annotated,
    auditCovers: audit !== null && (await coversAudit(store, audit, served)),
    hasHttpLog: logged.length > 0,
    httpCovers: coversTimes(
      logged.map((request) => request.received),
      served,
    ),
    audit,
  };
}

export function isAnnotatedLate(request: Request): boolean {
  const graceful = annotation(request, 'openshift.io/during-graceful');
  if (graceful !== undefined) return !graceful.includes('loopback=true');
  const shutdown = annotation(request, 'apiserver.k8s.io/shutdown') ?? '';
  return shutdown.includes('late=true') && !shutdown.includes('self=true');
}

/** Annotated requests of the whole shutdown, since its times may be estimates, and all of the late span. */
async function readAudited(
  store: Store,
  audit: Filter,
  { start, lateFrom, closed }: Shutdown,
  last: number,
): Promise<Request[]> {
  const ids = new Set([
    ...(await store.select({ ...audit, from: start, to: last, anyFlag: Flag.shutdownAnnotated })),
    ...(await store.select({
      ...audit,
      from: lateFrom - SAME_MOMENT_MS,
      to: closed + SAME_MOMENT_MS,
    })),
  ]);
  return fromAuditLines(await store.read([...ids]));
}
