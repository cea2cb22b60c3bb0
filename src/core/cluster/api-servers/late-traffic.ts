import { intervalDocuments } from '../../formats/documents';
import { uniqueBy } from '../../model/collections';
import {
  Flag,
  type FullRecord,
  type Instant,
  type Position,
  type Row,
  type TimeRange,
} from '../../model/records';
import { agree } from '../../model/subjects';
import type { Filter, Store } from '../../store/store';
import { clusterOfFile } from '../identity/clusters';
import { oncePerRun } from '../once';
import { annotatesLateRequests, auditedHosts, auditFilter } from './audit-logs';
import { coversAudit, coversTimes, QUIET_MS } from './coverage';
import { SAME_MOMENT_MS } from './events';
import { HTTP_PHRASES } from './http-line';
import {
  KUBE_APISERVER,
  LOG_SOURCES,
  sameServer,
  serverThatWrote,
  withoutCopies,
} from './identity';
import { joinHttpLines, joinWarnings } from './joins';
import {
  countOutcomes,
  fromAuditLines,
  fromEvent,
  fromHttpLine,
  fromWarning,
  isAnnotatedLate,
  isExternal,
  type Outcomes,
  type Request,
} from './requests';
import { allShutdowns, type RunWithServers } from './servers';
import { LONGEST_DRAIN_MS, type Shutdown } from './shutdowns';

/** The requests that came late in one shutdown, and what became of them. */
export interface LateTraffic {
  shutdown: Shutdown;
  /** In time order, each once. */
  requests: Request[];
  outcomes: Outcomes;
  impact: 'none' | 'harmed' | 'unknown';
  /** Outages that origin's samplers saw as refused or reset connections to this kind of server. */
  outages: (Position & { time: Instant; to: Instant | null; message: string })[];
  /** Requests kept coming until the listener closed. */
  busyAtClose: boolean;
  /** It closed on them with no retry phase. */
  closedOnClients: boolean;
  /** They had no retry phase, or the run shows no other server to retry on. */
  stranded: boolean;
  /** The server's annotation, not the clock, said which audited requests were late. */
  annotated: boolean;
  /** The audit log or the HTTP log covers the late span. */
  covered: boolean;
  /** The server logged each request, so its rejections can be counted. */
  hasHttpLog: boolean;
  /** Selects the server's audit records. */
  audit: Filter | null;
}

const LATE_PHRASE = 'through a connection created very late';
export const REQUEST_PHRASES = [...HTTP_PHRASES, 'userAgent', LATE_PHRASE];

const BUSY_WITHIN_MS = 1000;
/** A load balancer that still sends to a closed port gives up within a few health checks. */
export const AFTER_CLOSE_MS = 30_000;

/** For each shutdown of the run, in time order. */
export const lateTraffic = oncePerRun(async (run: RunWithServers): Promise<LateTraffic[]> => {
  const all: LateTraffic[] = [];
  for (const shutdown of await allShutdowns(run)) all.push(await readTraffic(run.store, shutdown));
  return all;
});

/** An aggregated server stops at every rollout, behind kube-apiserver: that alone is no news. */
export function isUneventfulAggregate({ shutdown, impact }: LateTraffic): boolean {
  return shutdown.server.program !== KUBE_APISERVER && !shutdown.lateEvent && impact !== 'harmed';
}

async function readTraffic(store: Store, shutdown: Shutdown): Promise<LateTraffic> {
  const { start, lateFrom, delayOver, closed, phases, lateEvent } = shutdown;
  // Rejections go on while requests drain, on open connections even after the listener closes.
  const last = (phases.closed ? closed : closed + LONGEST_DRAIN_MS) + SAME_MOMENT_MS;
  const audit = auditFilter(store, shutdown);
  const annotated = audit !== null && annotatesLateRequests(store, shutdown.server);
  const audited = audit ? await readAudited(store, audit, shutdown, last) : [];

  const lines = await ownLines(store, shutdown, {
    from: Math.max(start, lateFrom - QUIET_MS),
    to: last,
  });
  const rejectingFrom = phases.delayOver ? delayOver - 1000 : lateFrom;
  const logged = lines.flatMap((line) => fromHttpLine(line, rejectingFrom));
  const warned = lines.filter((line) => line.message.includes(LATE_PHRASE)).flatMap(fromWarning);

  const onlyLogged = joinHttpLines(audited, logged);
  const { confirmed, onlyWarned } = joinWarnings([...audited, ...onlyLogged], warned);
  const isLate = (request: Request): boolean =>
    confirmed.has(request) || (request.received >= lateFrom && request.received <= closed);
  const requests = [
    ...audited.filter(annotated ? isAnnotatedLate : isLate),
    ...onlyLogged.filter((request) => request.outcome === 'rejected' || isLate(request)),
    ...onlyWarned,
  ]
    .filter(isExternal)
    .sort((a, b) => a.received - b.received);
  // The Event is proof of one late request, whatever else was lost.
  if (lateEvent && requests.length === 0) requests.push(fromEvent(lateEvent));

  const served = { from: lateFrom, to: delayOver };
  const covered =
    coversTimes(
      logged.map(({ received }) => received),
      served,
    ) ||
    (audit !== null && (await coversAudit(store, audit, served)));
  const outcomes = countOutcomes(requests);
  const outages = findOutages(store, shutdown);
  const busyAtClose =
    !!phases.closed && closed - (requests.at(-1)?.received ?? -Infinity) < BUSY_WITHIN_MS;
  // A server that tells clients to retry keeps listening until it has drained.
  const closedOnClients =
    busyAtClose && outcomes.rejected === 0 && closed < (phases.drained?.time ?? -Infinity);
  const isAlone = auditedHosts(store, shutdown.server).length < 2;
  const stranded = closedOnClients || (busyAtClose && isAlone);
  const isHarmless = covered && outcomes.unknown === 0 && !closedOnClients;
  return {
    ...{ shutdown, requests, outcomes, outages, busyAtClose, closedOnClients, stranded },
    ...{ annotated, covered, audit, hasHttpLog: logged.length > 0 },
    impact: outcomes.serverError + outages.length > 0 ? 'harmed' : isHarmless ? 'none' : 'unknown',
  };
}

/** Annotated requests of the whole shutdown, since its times may be estimates, and all of the late span. */
async function readAudited(
  store: Store,
  audit: Filter,
  { start, lateFrom, closed }: Shutdown,
  last: Instant,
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

async function ownLines(
  store: Store,
  { server, marks }: Shutdown,
  range: TimeRange,
): Promise<FullRecord[]> {
  const isOwn = (row: Row): boolean => {
    const writer = serverThatWrote(store, row);
    if (writer?.node || writer?.pod) return sameServer(writer, server);
    return !!writer && marks.some(({ file }) => file === row.file);
  };
  const ids = await store.select({ source: LOG_SOURCES, ...range, phrases: REQUEST_PHRASES });
  return withoutCopies(await store.read(ids.filter((id) => isOwn(store.row(id)))));
}

function findOutages(store: Store, { server, lateFrom, closed }: Shutdown): LateTraffic['outages'] {
  const backend = server.program.replace(/server$/, '');
  const outages = store.documents(intervalDocuments).flatMap(({ file, line, data }) => {
    const { reason, from: time, to, message, locator } = data;
    if (reason !== 'DisruptionBegan' || time < lateFrom - 1000 || time > closed + AFTER_CLOSE_MS)
      return [];
    if (!agree(clusterOfFile(store, file), server.cluster)) return [];
    const target = Object.values(locator).join(' ');
    // A sampler that dials one server directly is meant to lose it.
    if (!target.includes(backend) || target.includes('localhost')) return [];
    return /connection (?:refused|reset)/i.test(message) ? { file, line, time, to, message } : [];
  });
  return uniqueBy(outages, ({ time, message }) => `${time}/${message}`);
}
