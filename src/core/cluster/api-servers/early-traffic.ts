import { Flag } from '../../model/records';
import type { Store } from '../../store/store';
import { type ServerEvent, serverEvents } from './events';
import {
  KUBE_APISERVER,
  kubeApiServer,
  LOG_SOURCES,
  sameServer,
  type ServerId,
  serverThatWrote,
  withoutCopies,
} from './identity';
import { joinWarnings } from './joins';
import {
  fromAuditLines,
  fromEvent,
  fromWarning,
  isAnnotatedEarly,
  isExternal,
  type Request,
} from './requests';

/** One start of a server that took outside requests before it was ready. */
export interface EarlyStart {
  server: ServerId;
  /** In time order, each once. */
  requests: Request[];
  event: ServerEvent | undefined;
}

interface Sign {
  server: ServerId;
  request: Request;
  event?: ServerEvent;
}

/** Loopback clients get a line that goes on differently. */
export const EARLY_PHRASE = 'before server is ready, possibly a sign';
/** A server is ready well within this; it takes longer to shut down and start again. */
const ONE_START_MS = 60_000;

export async function findEarlyStarts(store: Store): Promise<EarlyStart[]> {
  const groups: Sign[][] = [];
  for (const sign of await readSigns(store)) {
    const group = groups.findLast(([first]) => mayBeOneServer(first!.server, sign.server));
    if (group && sign.request.received - group.at(-1)!.request.received <= ONE_START_MS)
      group.push(sign);
    else groups.push([sign]);
  }
  return groups.map((signs) => {
    const from = (...sources: string[]): Request[] =>
      signs.map(({ request }) => request).filter(({ record }) => sources.includes(record.source));
    const logged = [
      ...from('audit'),
      ...joinWarnings(from('audit'), from(...LOG_SOURCES)).onlyWarned,
    ];
    // The Event's example stands in only when no line is left.
    const requests = logged.length > 0 ? logged : from('event');
    requests.sort((a, b) => a.received - b.received);
    return { server: signs[0]!.server, requests, event: signs.find(({ event }) => event)?.event };
  });
}

function mayBeOneServer(a: ServerId, b: ServerId): boolean {
  return (
    sameServer(a, b) ||
    (a.cluster === b.cluster && a.program === b.program && !a.node && !b.node && a.pod === b.pod)
  );
}

async function readSigns(store: Store): Promise<Sign[]> {
  const events = await serverEvents(store, ['NonReadyRequests']);
  const lines = withoutCopies(await store.find({ source: LOG_SOURCES, phrases: [EARLY_PHRASE] }));
  const annotated = await store.find({
    source: 'audit',
    server: KUBE_APISERVER,
    anyFlag: Flag.startupAnnotated,
    user: (user) => user !== 'system:apiserver',
  });
  const logged = [
    ...lines.flatMap((line) => {
      const server = serverThatWrote(store, line);
      return server ? fromWarning(line).map((request) => ({ server, request })) : [];
    }),
    ...fromAuditLines(annotated)
      .filter(isAnnotatedEarly)
      .map((request) => ({
        server: kubeApiServer(store, [request.record], request.record.node),
        request,
      })),
  ];
  return [
    ...events.map((event) => ({ server: event.server, request: fromEvent(event), event })),
    ...logged.filter(({ request }) => isExternal(request)),
  ].sort((a, b) => a.request.received - b.request.received);
}
