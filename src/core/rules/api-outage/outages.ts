import {
  type ApiError,
  certificateRejections,
  readApiError,
  type Rejection,
} from '../../cluster/api-clients';
import type { ApiServer, Downtime } from '../../cluster/api-servers';
import { plannedChanges } from '../../cluster/planned-changes';
import { groupBy, splitAtGaps } from '../../model/collections';
import type { FullRecord, Instant, Row } from '../../model/records';
import type { Store } from '../../store/store';
import type { RuleContext } from '../rule';

export type Complaint = ApiError & { time: Instant; record: FullRecord };

/** A stretch in which the API could not be used. */
export interface Outage {
  kind: 'restart' | 'refused' | 'certificate';
  from: Instant;
  to: Instant | null;
  complaints: Complaint[];
  /** It is part of start-up or of a rollout. */
  routine: boolean;
  /** Set for a restart. The other kinds are known only from clients. */
  server?: ApiServer;
  downtime?: Downtime;
  /** The server's notes of a rejected certificate. */
  rejections?: Rejection[];
}

export const REFUSAL_PHRASES = ['onnection refused', 'was refused - did you'];
export const CERTIFICATE_PHRASES = ['x509: certificate', 'x509: cannot validate'];
/** Clients retry at least this often. */
export const RETRY_GAP_MS = 60_000;
const CLOCK_SLACK_MS = 2000;
/** A crashing client tries again only after its back-off. */
const CERTIFICATE_GAP_MS = 330_000;
const SAME_COMPLAINT_MS = 5000;
const LOOPBACK = /^(?:localhost|127\.|\[::1\])/;

/** In lists that each make one finding. */
export async function findOutages(context: RuleContext): Promise<Outage[][]> {
  const { store, cluster, job } = context;
  const servers = await cluster.apiServers(job);
  const refused = await readComplaints(store, REFUSAL_PHRASES);
  const invalid = await readComplaints(store, CERTIFICATE_PHRASES);
  const isPlanned = await plannedChanges(context);
  const restarts = servers.flatMap((server) =>
    server.downtimes.map((downtime): Outage => {
      const { from, to } = downtime;
      return { kind: 'restart', from, to, complaints: [], routine: false, server, downtime };
    }),
  );
  const unclaimed = refused.filter((complaint) => {
    const restart = restarts.findLast((outage) => covers(outage, complaint.time));
    restart?.complaints.push(complaint);
    // A control-plane node's own clients are refused until its server is first set up.
    return !restart && !LOOPBACK.test(complaint.target);
  });
  for (const restart of restarts) {
    const wasUnnoticed = restart.downtime!.how === 'stopped' && restart.complaints.length === 0;
    restart.routine = wasUnnoticed || isPlanned(restart.from);
  }

  const fromClients = (kind: Outage['kind'], complaints: Complaint[]): Outage => {
    const { time: from, record } = complaints[0]!;
    const logBegan = store.files.find(({ path }) => path === record.file)?.range?.from ?? from;
    const isStartUp = kind === 'refused' && from - logBegan < RETRY_GAP_MS;
    const to = complaints.at(-1)!.time;
    // In a short run, the start is also near the end.
    const wentOn =
      lasts(to, store) && (store.range?.to ?? to) - to <= to - from + SAME_COMPLAINT_MS;
    return {
      kind,
      from,
      to,
      complaints,
      routine: isPlanned(from) || (isStartUp && !wentOn),
    };
  };
  // A client outside the clusters' folders may have been talking to another server.
  const home = ({ record }: Complaint): string => cluster.clusterOfFile(record.file);
  const refusals = [...groupBy(unclaimed, home).values()]
    .flatMap((own) => splitAtGaps(own, ({ time }) => time, RETRY_GAP_MS))
    .filter((group) => group.length > 1)
    .map((group) => fromClients('refused', group));
  const rejections = invalid.length > 0 ? await certificateRejections(context) : [];
  const certificates = [
    ...groupBy(invalid, (each) => `${home(each)} ${each.problem}`).values(),
  ].map((same) =>
    splitAtGaps(same, ({ time }) => time, CERTIFICATE_GAP_MS).map((group) =>
      widen(fromClients('certificate', group), rejections),
    ),
  );
  return [
    ...groupBy(restarts, ({ server }) => server).values(),
    ...groupBy(
      refusals,
      ({ routine, complaints }) => `${home(complaints[0]!)} ${routine}`,
    ).values(),
    ...certificates,
  ];
}

/** Whether the run shows nothing much later than this. */
export function lasts(time: Instant, store: Store): boolean {
  return (store.range?.to ?? time) - time < RETRY_GAP_MS;
}

/** One with no known end goes on as long as clients keep failing. */
function covers({ from, to, complaints }: Outage, time: Instant): boolean {
  const end = to ?? (complaints.at(-1)?.time ?? from) + RETRY_GAP_MS;
  return time >= from - CLOCK_SLACK_MS && time <= end + CLOCK_SLACK_MS;
}

/** Who wrote a record, as a person would call it. */
export function writerName({ pod, unit, program, file }: Row): string {
  return pod ?? unit ?? program ?? file.replace(/^.*[/!]/, '');
}

async function readComplaints(store: Store, phrases: string[]): Promise<Complaint[]> {
  const ids = await store.select({ source: ['log', 'journal'], phrases });
  // An outage fills every client's log. Of a file's lines in a few seconds, the ends tell enough.
  const bursts = groupBy(ids, (id) => {
    const { file, time } = store.row(id);
    return `${Math.floor((time ?? 0) / SAME_COMPLAINT_MS)} ${file}`;
  });
  const ends = new Set([...bursts.values()].flatMap((burst) => [burst[0]!, burst.at(-1)!]));
  const records = await store.read(ids.filter((id) => ends.has(id)));
  return records.flatMap((record) => {
    const error = readApiError(record.message);
    return error && record.time !== null ? [{ ...error, time: record.time, record }] : [];
  });
}

/** Few of a crashing client's logs survive, but the server notes each of its attempts. */
function widen(outage: Outage, all: Rejection[]): Outage {
  const echo = all.find(({ time }) =>
    outage.complaints.some((c) => Math.abs(c.time - time) < 1000),
  );
  if (!echo) return outage;
  const attempts = all.filter(({ address }) => address === echo.address);
  const rejections = splitAtGaps(attempts, ({ time }) => time, CERTIFICATE_GAP_MS).find((group) =>
    group.includes(echo),
  )!;
  const from = Math.min(outage.from, rejections[0]!.time);
  return { ...outage, from, to: Math.max(outage.to!, rejections.at(-1)!.time), rejections };
}
