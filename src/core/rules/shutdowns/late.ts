import { groupBy } from '../../model/collections';
import { Flag, type TimeRange } from '../../model/records';
import type { Filter, Store } from '../../store/store';
import { coversAudit, coversTimes, QUIET_MS } from './coverage';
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
import { auditOf, serverLines } from './server-logs';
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

export const HTTP_PHRASE = 'userAgent';
export const LATE_PHRASE = 'through a connection created very late';

export async function findLateTraffic(store: Store, shutdown: Shutdown): Promise<LateTraffic> {
  const { start, lateFrom, delayOver, closed, phases, lateEvent } = shutdown;
  // Rejections go on while requests drain, on open connections even after the listener closes.
  const last = (phases.closed ? closed : closed + LONGEST_DRAIN_MS) + SAME_MOMENT_MS;
  const audit = auditOf(store, shutdown);
  const annotated = audit !== null && (await annotates(store, shutdown));
  const audited = audit ? await readAudited(store, audit, shutdown, last) : [];

  const from = Math.max(start, lateFrom - QUIET_MS);
  const lines = await serverLines(store, shutdown, { from, to: last }, [HTTP_PHRASE, LATE_PHRASE]);
  const rejectingFrom = phases.delayOver ? delayOver - 1000 : lateFrom;
  const logged = lines.flatMap((line) => fromHttpLine(line, rejectingFrom));
  const warned = lines.filter((line) => line.message.includes(LATE_PHRASE)).flatMap(fromWarning);

  const inSpan = ({ received }: Request): boolean => received >= lateFrom && received <= closed;
  const onlyLogged = joinHttpLines(audited, logged);
  const { confirmed, onlyWarned } = joinWarnings([...audited, ...onlyLogged], warned);
  const requests = [
    ...audited.filter((r) => (annotated ? isAnnotatedLate(r) : inSpan(r) || confirmed.has(r))),
    ...onlyLogged.filter(
      (r) => r.outcome === 'rejected' || confirmed.has(r) || (!annotated && inSpan(r)),
    ),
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

async function annotates(store: Store, { instance }: Shutdown): Promise<boolean> {
  const filter = { source: 'audit', server: instance.server, limit: 1 } as const;
  return (await store.select({ ...filter, anyFlag: Flag.shutdownAnnotated })).length > 0;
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

/** Gives audited requests their connection, and returns the lines that have no audit line. */
function joinHttpLines(audited: readonly Request[], logged: readonly Request[]): Request[] {
  const byId = groupBy(audited, (request) => request.auditId);
  return logged.filter((line) => {
    const twin = (line.auditId ? byId.get(line.auditId) : undefined)?.find(
      (request) =>
        near(request, line) && (line.outcome !== 'rejected' || request.code === line.code),
    );
    if (!twin) return true;
    twin.connection = line.connection;
    if (!twin.code) Object.assign(twin, { code: line.code, outcome: line.outcome });
    return false;
  });
}

/** A warning has no audit ID: it goes to one request from its peer for its path. */
export function joinWarnings(
  requests: readonly Request[],
  warnings: readonly Request[],
): { confirmed: Set<Request>; onlyWarned: Request[] } {
  const keyOf = ({ address, path }: Request): string => `${address} ${path}`;
  // A rejection is sent before the filter that warns.
  const answered = requests.filter((request) => request.outcome !== 'rejected');
  const candidates = groupBy(answered, keyOf);
  const confirmed = new Set<Request>();
  const onlyWarned = warnings.filter((warning) => {
    const gap = (request: Request): number => Math.abs(request.received - warning.received);
    const [twin] = (candidates.get(keyOf(warning)) ?? [])
      .filter((request) => !confirmed.has(request) && near(request, warning))
      .filter(({ connection }) => !connection || connection === warning.connection)
      .sort((a, b) => gap(a) - gap(b));
    if (twin) confirmed.add(twin);
    return !twin;
  });
  return { confirmed, onlyWarned };
}

function near(a: Request, b: Request): boolean {
  return Math.abs(a.received - b.received) <= SAME_MOMENT_MS;
}
