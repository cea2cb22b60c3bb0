import { groupBy } from '../../model/collections';
import type { FindingDraft } from '../../model/findings';
import { Flag, type Instant } from '../../model/records';
import { plural } from '../../model/text';
import { toIso } from '../../model/time';
import type { Store } from '../../store/store';
import type { Rule, RuleContext } from '../unported';
import { requestLanes } from './chart';
import { citeRequest } from './evidence';
import { joinWarnings } from './joins';
import { citeNotice, type Notice, readNotices } from './notices';
import {
  annotation,
  countOutcomes,
  fromAuditLines,
  fromNotice,
  fromWarning,
  isOwnClient,
  isProbe,
  type Request,
} from './request';
import { at, clientSection, groupByClient } from './sections';
import {
  type Instance,
  instanceOfLine,
  KUBE_APISERVER,
  LOG_SOURCES,
  nameOf,
  sameInstance,
  withoutCopies,
} from './servers';
import { linkTo, redTestsAfter, severityFor, TITLES } from './tests';
import { isSeenByTests } from './verdict';
import { clientOf, describeOutcomes } from './wording';

/** Loopback clients get a line that goes on differently. */
const PHRASE = 'before server is ready, possibly a sign';
/** A server is ready well within this; it takes longer to shut down and start again. */
const ONE_START_MS = 60_000;
const MAX_EXAMPLES = 5;

interface Sighting {
  instance: Instance;
  request: Request;
  event?: Notice;
}

export const earlyRequestsRule: Rule = {
  name: 'early-requests',
  description: 'Finds requests that reached an API server before it was ready.',
  phrases: [PHRASE],
  async run(context) {
    const starts: [Sighting, ...Sighting[]][] = [];
    for (const sighting of await readSightings(context.store)) {
      const start = starts.findLast(([first]) => onSameServer(first.instance, sighting.instance));
      const last: Instant = start?.at(-1)?.request.received ?? -Infinity;
      if (start && sighting.request.received - last <= ONE_START_MS) start.push(sighting);
      else starts.push([sighting]);
    }
    return starts.map((sightings) => describe(context, sightings));
  },
};

function onSameServer(a: Instance, b: Instance): boolean {
  return sameInstance(a, b) || (a.server === b.server && !a.node && !b.node && a.pod === b.pod);
}

async function readSightings(store: Store): Promise<Sighting[]> {
  const events = (await readNotices(store, ['NonReadyRequests'])).map((event) => {
    return { instance: event.instance, request: fromNotice(event), event };
  });
  const lines = withoutCopies(await store.find({ source: LOG_SOURCES, phrases: [PHRASE] }));
  const warned = lines.flatMap((line) => {
    const instance = instanceOfLine(line);
    return instance ? fromWarning(line).map((request) => ({ instance, request })) : [];
  });
  const annotated = await store.find({
    source: 'audit',
    server: KUBE_APISERVER,
    anyFlag: Flag.startupAnnotated,
    user: (user) => user !== 'system:apiserver',
  });
  const audited = [...groupBy(annotated, (record) => record.node ?? null)].flatMap(([node, own]) =>
    fromAuditLines(own)
      .filter(isAnnotatedEarly)
      .map((request) => ({ instance: { server: KUBE_APISERVER, node, pod: null }, request })),
  );
  return [...events, ...warned, ...audited]
    .filter(
      (seen) => 'event' in seen || (!isProbe(seen.request.path) && !isOwnClient(seen.request)),
    )
    .sort((a, b) => a.request.received - b.request.received);
}

function isAnnotatedEarly(request: Request): boolean {
  const startup = annotation(request, 'apiserver.k8s.io/startup') ?? '';
  const note =
    annotation(request, 'openshift.io/unready') ??
    (startup.includes('early=true') ? startup : null);
  return note !== null && !/loopback=true|self=true/.test(note);
}

/** Each request once. The event's example stands in only when no line is left. */
function requestsOf(sightings: readonly Sighting[]): Request[] {
  const from = (...sources: string[]): Request[] =>
    sightings.map(({ request }) => request).filter(({ record }) => sources.includes(record.source));
  const audited = from('audit');
  const logged = [...audited, ...joinWarnings(audited, from(...LOG_SOURCES)).onlyWarned];
  return (logged.length > 0 ? logged : from('event')).sort((a, b) => a.received - b.received);
}

function describe({ tests }: RuleContext, sightings: [Sighting, ...Sighting[]]): FindingDraft {
  const [{ instance, request: first }] = sightings;
  const event = sightings.find((sighting) => sighting.event)?.event;
  const requests = requestsOf(sightings);
  const outcomes = countOutcomes(requests);
  const clients = groupByClient(requests).map(([request]) => request);
  const [busiest = first] = clients;
  const from = `${clientOf(busiest)}${busiest.address ? ` at ${busiest.address}` : ''}`;
  const range = { from: first.received, to: sightings.at(-1)?.request.received ?? first.received };
  const title = `${plural(requests.length, 'request')} reached ${nameOf(instance)} before it was ready`;
  const told = describeOutcomes(outcomes, 'early request');
  const explained =
    event && isSeenByTests(event) ? redTestsAfter(tests, TITLES.early, event.time) : [];
  return {
    severity: severityFor(explained, event || outcomes.serverError > 0 ? 'warning' : 'info'),
    title,
    summary: `Traffic arrived while /readyz still failed, ${clients.length > 1 ? 'most often ' : ''}from ${from}: ${told}.`,
    identity: [instance.server, event ? 'event' : 'no-event'],
    facts: {
      node: instance.node,
      requests: requests.length,
      outcomes,
      eventAt: toIso(event?.time),
      clients: [...new Set(clients.map(clientOf))],
    },
    evidence: [
      ...(event ? [citeNotice(event, 'The NonReadyRequests event')] : []),
      ...requests
        .filter(({ record }) => record.source !== 'event')
        .slice(0, MAX_EXAMPLES)
        .map((request) => citeRequest(request, 'Early')),
    ],
    confidence: { level: 'high', reason: 'The server itself marked these requests as early.' },
    range,
    nextSteps: [
      `Find out how ${from} reaches the API, and whether that path checks /readyz and not only the port.`,
    ],
    unknowns:
      outcomes.unknown > 0
        ? [
            `What ${plural(outcomes.unknown, 'early request')} got. The audit log of ${instance.node ?? 'the server'} would settle it.`,
          ]
        : [],
    ...(event && linkTo(tests, TITLES.early, explained, () => `${title}, from ${from}`)),
    sections: [clientSection('Early requests by client', requests)],
    chart: {
      kind: 'lanes',
      title: `Start of ${nameOf(instance)}`,
      lanes: requestLanes(requests),
      bands: [],
    },
    spans: [
      {
        group: 'shutdowns',
        lane: nameOf(instance),
        label: plural(requests.length, 'early request'),
        ...range,
        tone: 'warning',
        at: at(first.record),
      },
    ],
  };
}
