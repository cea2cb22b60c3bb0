import { podDocuments } from '../../../formats/documents';
import type { RuleContext } from '../../unported';
import { leaseLosses } from '../leases/find';
import { apiHistory } from '../outages/find';
import { endOfFile, rangeOf, SECOND } from '../records';
import { explainExits } from './causes';
import { containerLogs } from './container-logs';
import { addStatus, exitsFromKubelet, ROUNDING } from './exits';
import { type Exit, FIRST_DELAY_SEC, type Loop, RESET_SEC } from './loop';
import { addNodeEvidence } from './node-evidence';
import { sightingsByContainer } from './sightings';
import type { BackOffEvent, Sighting, Status } from './sightings/sighting';

/** Fewer restarts than this, with no back-off on record, are not called a loop. */
const FEWEST_RESTARTS = 3;
/** The longest that each goes quiet while a container still backs off. */
const KUBELET_SILENCE = 90 * SECOND;
const EVENT_SILENCE = 360 * SECOND;

export async function findLoops(context: RuleContext): Promise<Loop[]> {
  const { store } = context;
  const loops: Loop[] = [];
  for (const sightings of await sightingsByContainer(store)) {
    if (!sightings.some(showsLoop)) continue;
    const loop = assemble(sightings);
    await addNodeEvidence(loop, sightings, context);
    explainExits(loop, {
      logs: await containerLogs(loop, sightings, store),
      probeKills: sightings.filter(({ kind }) => kind === 'probe-kill'),
      api: await context.shared(apiHistory),
      losses: await context.shared(leaseLosses),
    });
    loops.push({ ...loop, restarts: countRestarts(loop), ...endingOf(loop, sightings, context) });
  }
  return loops;
}

function showsLoop(sighting: Sighting): boolean {
  if (sighting.kind !== 'status') return sighting.kind !== 'probe-kill';
  const { state, restarts, terminations, podAgeSec } = sighting;
  if (state === 'backing-off') return true;
  if (state === 'down') return restarts > (sighting.container === null ? 1 : 0);
  if (state === 'done' || restarts < FEWEST_RESTARTS) return false;
  const { started, finished } = terminations.at(-1) ?? {};
  const lifeSec =
    started && finished ? (finished - started) / SECOND : (podAgeSec ?? Infinity) / restarts;
  return lifeSec < RESET_SEC;
}

function assemble(sightings: Sighting[]): Loop {
  const statuses = sightings.filter((sighting) => sighting.kind === 'status').sort(olderFirst);
  const events = sightings.filter((sighting) => sighting.kind === 'event');
  const exits = exitsFromKubelet(sightings.filter((sighting) => sighting.kind === 'back-off'));
  // A row of `kubectl get pods` says less than any other status, so it only fills gaps.
  const detailed = statuses.filter(({ container }) => container !== null);
  for (const status of detailed.length > 0 ? detailed : statuses.slice(-1))
    addStatus(exits, status);
  const event = events.sort((a, b) => (a.time ?? 0) - (b.time ?? 0)).at(-1);
  addFirstBackOff(exits, events);
  const known = (field: 'namespace' | 'container' | 'node'): string | null =>
    sightings.find((sighting) => sighting[field])?.[field] ?? null;
  return {
    namespace: known('namespace'),
    pod: sightings[0]!.pod,
    container: known('container'),
    node: statuses.find(({ node }) => node)?.node ?? known('node'),
    exits,
    restarts: null,
    status: latestOf(statuses, detailed.at(-1)),
    event,
    lastSeen: rangeOf(sightings.map((s) => (s.kind === 'status' ? null : s.time)))?.to ?? null,
    recoveredAt: null,
    outcome: 'unknown',
  };
}

function olderFirst(a: Status, b: Status): number {
  const progress = ({ state }: Status): number => ['running', 'down', 'backing-off'].indexOf(state);
  if (a.time !== null && b.time !== null && a.time !== b.time) return a.time - b.time;
  return a.restarts - b.restarts || progress(a) - progress(b);
}

/** A later row tells how things stand, but its count is the whole pod's. */
function latestOf(statuses: Status[], detailed: Status | undefined): Status | undefined {
  const last = statuses.at(-1);
  if (!last || !detailed) return last;
  const isLater = last.time !== null && detailed.time !== null && last.time > detailed.time;
  if (!isLater || last.state === detailed.state) return detailed;
  return { ...detailed, ...last, terminations: [], runningSince: null };
}

/** An Event dates the first back-off, which may be older than every log. */
function addFirstBackOff(exits: Exit[], events: BackOffEvent[]): void {
  const since = rangeOf(events.map((event) => event.since))?.from;
  const first = exits[0];
  if (since === undefined || (first && (first.delaySec ?? Infinity) <= FIRST_DELAY_SEC)) return;
  if (first?.time && since > first.time - FIRST_DELAY_SEC * SECOND) return;
  const { evidence } = events.find((event) => event.since === since)!;
  const delaySec = first ? FIRST_DELAY_SEC : null;
  exits.unshift({ time: since, estimated: true, delaySec, delayComputed: true, evidence });
}

function exitsAfter(exits: Exit[], { terminations, runningSince, time }: Status): Exit[] {
  const asOf = time ?? runningSince ?? terminations.at(-1)?.finished ?? Infinity;
  const margin = time === null && runningSince ? 0 : ROUNDING;
  return exits.filter((exit) => !exit.termination && (exit.time ?? -Infinity) > asOf + margin);
}

function countRestarts({ exits, status }: Loop): number | null {
  // A status with no restart is that of a later pod of the same name.
  if (status && (status.restarts > 0 || status.state !== 'running')) {
    const later = exitsAfter(exits, status).length;
    // A running container's next exit adds no restart.
    return status.restarts + Math.max(0, later - Number(status.state === 'running'));
  }
  // Without the beginning, the count is only a lower bound.
  return exits[0]?.delaySec === 0 ? exits.length - 1 : null;
}

function endingOf(
  { exits, status, lastSeen, namespace }: Loop,
  sightings: Sighting[],
  { store, tests, job }: RuleContext,
): Pick<Loop, 'outcome' | 'recoveredAt'> {
  const unknown = { outcome: 'unknown', recoveredAt: null } as const;
  const passed =
    tests.length > 0
      ? tests.every((t) => t.status !== 'failed')
      : /^success$/i.test(job.result ?? '');
  if (status && exitsAfter(exits, status).length === 0) {
    if (status.state === 'done') return unknown;
    if (status.state === 'running' && status.ready) {
      return { outcome: 'recovered', recoveredAt: status.runningSince ?? status.time };
    }
    // A table printed on the way says nothing of the end.
    const printedUntil = endOfFile(store, status.evidence.file) ?? -Infinity;
    const isOld = status.time !== null && printedUntil - status.time > RESET_SEC * SECOND;
    return isOld ? unknown : { outcome: 'looping', recoveredAt: null };
  }
  const wasDeleted =
    !status &&
    store.documents(podDocuments).some(({ data }) => data.metadata.namespace === namespace);
  const last = sightings.find(({ time, kind }) => kind !== 'status' && time === lastSeen);
  if (wasDeleted || !last || (passed && !status)) return unknown;
  const logEnd = Math.max(endOfFile(store, last.evidence.file) ?? -Infinity, lastSeen ?? -Infinity);
  const silence = last.kind === 'event' ? EVENT_SILENCE : KUBELET_SILENCE;
  const isRecent = lastSeen === null || logEnd - lastSeen <= silence;
  return isRecent ? { outcome: 'looping', recoveredAt: null } : unknown;
}
