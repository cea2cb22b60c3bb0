import { groupBy, uniqueBy } from '../../../model/collections';
import type { Instant } from '../../../model/records';
import type { Store } from '../../../store/store';
import type { RuleContext } from '../../unported';
import { sampleEvenly } from '../../sample';
import { type ApiFault, apiFaultOf, CERTIFICATE_PHRASES, REFUSAL_PHRASES } from '../api-faults';
import { isTimed, isWithin, SECOND, splitAtGaps, TEXT_SOURCES, type Timed } from '../records';
import { type ApiServer, type Downtime, findServers, SERVER_PHRASES } from './servers';

export interface Complaint extends ApiFault {
  time: Instant;
  record: Timed;
}

/** A stretch in which the API could not be used. */
export interface Outage {
  /** Of the finding that reports it. */
  key: string;
  kind: 'restart' | 'refused' | 'certificate';
  from: Instant;
  to: Instant | null;
  complaints: Complaint[];
  /** Set for a restart. The other kinds are known only from clients. */
  server?: ApiServer;
  downtime?: Downtime;
}

export interface ApiHistory {
  servers: ApiServer[];
  outages: Outage[];
  /** An API server's notes that a client rejected its certificate. */
  rejections: Timed[];
}

const REJECTION_PHRASE = 'remote error: tls: bad certificate';
export const OUTAGE_PHRASES = [
  ...SERVER_PHRASES,
  ...REFUSAL_PHRASES,
  ...CERTIFICATE_PHRASES,
  REJECTION_PHRASE,
];

/** One outage fills every client's log, so a spread of the lines tells as much as all of them. */
const MAX_LINES_READ = 600;
const CLOCK_SLACK = 2 * SECOND;
/** Clients retry at least this often. */
const RETRY_GAP = 60 * SECOND;
/** A crashing client tries again only after its back-off. */
const CERTIFICATE_GAP = 330 * SECOND;
/** How long after an outage a client may still give up because of it. */
const AFTERMATH = 20 * SECOND;

export async function apiHistory({ store }: RuleContext): Promise<ApiHistory> {
  const servers = await findServers(store);
  const restarts = servers.flatMap((server, index) =>
    server.downtimes.map((downtime): Outage => {
      const { from, to } = downtime;
      const key = `api-outage:server-${index}`;
      return { key, kind: 'restart', from, to, complaints: [], server, downtime };
    }),
  );
  const unclaimed = (await complaints(store, REFUSAL_PHRASES)).filter((complaint) => {
    const restart = restarts.findLast((outage) => covers(outage, complaint.time, CLOCK_SLACK));
    restart?.complaints.push(complaint);
    return !restart;
  });
  const refusals = splitAtGaps(unclaimed, RETRY_GAP)
    .filter((group) => group.length > 1)
    .map((group) => fromClients('refused', 'api-outage:refused', group));

  const invalid = await complaints(store, CERTIFICATE_PHRASES);
  const rejections = (await readSome(store, [REJECTION_PHRASE])).filter(isFromApiServer);
  const certificates = [...groupBy(invalid, ({ problem }) => problem)].flatMap(([problem, all]) =>
    splitAtGaps(all, CERTIFICATE_GAP).map((group) =>
      widen(fromClients('certificate', `api-outage:${problem}`, group), rejections),
    ),
  );
  const outages = [...restarts, ...refusals, ...certificates].sort((a, b) => a.from - b.from);
  return { servers, outages, rejections };
}

/** The outage behind a failure at `time`, preferring one that the server itself recorded. */
export function outageAt(
  { outages }: ApiHistory,
  time: Instant,
  cause: ApiFault['cause'],
): Outage | undefined {
  const fitting = outages.filter(
    (outage) =>
      (outage.kind === 'certificate') === (cause === 'certificate') &&
      covers(outage, time, AFTERMATH),
  );
  return fitting.findLast(({ server }) => server) ?? fitting.at(-1);
}

/** One with no known end lasts as long as clients keep failing. */
function covers({ from, to, complaints }: Outage, time: Instant, after: number): boolean {
  const end = to ?? (complaints.at(-1)?.time ?? from) + RETRY_GAP;
  return isWithin(time, from - CLOCK_SLACK, end + after);
}

async function readSome(store: Store, phrases: string[]): Promise<Timed[]> {
  const ids = await store.select({ source: TEXT_SOURCES, phrases });
  return (await store.read(sampleEvenly(ids, MAX_LINES_READ))).filter(isTimed);
}

async function complaints(store: Store, phrases: string[]): Promise<Complaint[]> {
  const found = (await readSome(store, phrases)).flatMap((record) => {
    const fault = apiFaultOf(record.message);
    return fault ? [{ ...fault, time: record.time, record }] : [];
  });
  return uniqueBy(found, ({ time, record }) => `${Math.floor(time / SECOND)} ${record.message}`);
}

function isFromApiServer({ container, unit, file }: Timed): boolean {
  return container ? container === 'kube-apiserver' : (unit ?? file).includes('kube-apiserver');
}

function fromClients(kind: Outage['kind'], key: string, group: Complaint[]): Outage {
  return { key, kind, from: group[0]!.time, to: group.at(-1)!.time, complaints: group };
}

export function rejectingAddress({ message }: Timed): string | undefined {
  return /error from \[?(\S{1,60}?)\]?:\d+: /.exec(message)?.[1];
}

/** Few of a crashing client's logs survive, but the server notes each of its attempts. */
function widen(outage: Outage, rejections: Timed[]): Outage {
  const echo = rejections.find(({ time }) =>
    outage.complaints.some((complaint) => Math.abs(complaint.time - time) < SECOND),
  );
  if (!echo) return outage;
  const attempts = rejections.filter((each) => rejectingAddress(each) === rejectingAddress(echo));
  const series = splitAtGaps(attempts, CERTIFICATE_GAP).find((group) => group.includes(echo))!;
  const from = Math.min(outage.from, series[0]!.time);
  return { ...outage, from, to: Math.max(outage.to ?? from, series.at(-1)!.time) };
}
