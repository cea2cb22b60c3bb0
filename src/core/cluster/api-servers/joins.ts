import { groupBy } from '../../model/collections';
import { SAME_MOMENT_MS } from './events';
import type { Request } from './requests';

/** Gives audited requests their connection, and returns the lines that have no audit line. */
export function joinHttpLines(audited: readonly Request[], logged: readonly Request[]): Request[] {
  const byId = groupBy(audited, (request) => request.auditId);
  const byPeer = groupBy(audited, peerAndPath);
  const joined = new Set<Request>();
  return logged.filter((line) => {
    // Lines from before 2021 have no audit ID.
    const twin = line.auditId
      ? byId
          .get(line.auditId)
          ?.find((r) => near(r, line) && (line.outcome !== 'rejected' || r.code === line.code))
      : nearest(line, byPeer.get(peerAndPath(line)), (r) => r.code === line.code && !joined.has(r));
    if (!twin) return true;
    joined.add(twin);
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
  // A rejection is sent before the filter that warns.
  const answered = requests.filter((request) => request.outcome !== 'rejected');
  const candidates = groupBy(answered, peerAndPath);
  const confirmed = new Set<Request>();
  const onlyWarned = warnings.filter((warning) => {
    const twin = nearest(
      warning,
      candidates.get(peerAndPath(warning)),
      (r) => !confirmed.has(r) && (!r.connection || r.connection === warning.connection),
    );
    if (twin) confirmed.add(twin);
    return !twin;
  });
  return { confirmed, onlyWarned };
}

function near(a: Request, b: Request): boolean {
  return Math.abs(a.received - b.received) <= SAME_MOMENT_MS;
}

function nearest(
  line: Request,
  candidates: readonly Request[] = [],
  fits: (request: Request) => boolean,
): Request | undefined {
  const gap = (request: Request): number => Math.abs(request.received - line.received);
  return candidates
    .filter((request) => near(request, line) && fits(request))
    .sort((a, b) => gap(a) - gap(b))[0];
}

function peerAndPath({ address, path }: Request): string {
  return `${address} ${path}`;
}
