import { eventOf, podDocuments } from '../../../../formats/documents';
import { groupBy } from '../../../../model/collections';
import type { FullRecord } from '../../../../model/records';
import { formatSeconds } from '../../../../model/text';
import type { Store } from '../../../../store/store';
import { cite } from '../../../unported';
import { TEXT_SOURCES } from '../../records';
import { PRINTED_PHRASES, printedSightings } from './build-logs';
import { BACK_OFF_EVENT, eventSightings, podStatuses, PROBE_KILL } from './objects';
import { backOffsIn, type Sighting } from './sighting';
import { eventRow, podRow } from './tables';

const LINE_PHRASES = ['restarting failed', 'CrashLoopBackOff', 'probe, will be restarted'];
export const SIGHTING_PHRASES = [...LINE_PHRASES, ...PRINTED_PHRASES];

/** The kubelet repeats itself every few seconds. The latest lines tell how things ended. */
const MAX_LINES = 50_000;
/** The kubelet's own lines name the failed action. Others only quote a pod's status. */
const FROM_KUBELET = /StartContainer|^"?Back-off /;
const POD_REFERENCE =
  /\b(?:pod|object)="([a-z0-9-]+)\/([a-z0-9.-]+)"|in pod ([a-z0-9.-]+)_([a-z0-9-]+)\(/;

/** Everything that the run says about restarting containers, by container. */
export async function sightingsByContainer(store: Store): Promise<Sighting[][]> {
  const ids = await store.select({ source: TEXT_SOURCES, phrases: LINE_PHRASES });
  const lines = await store.read(ids.slice(-MAX_LINES));
  const events = await store.find({ source: 'event', reason: ['BackOff', 'Killing'] });
  const sightings = [
    ...store.documents(podDocuments).flatMap(({ data, file }) => podStatuses(data, file)),
    ...(await printedSightings(store)),
    ...events.flatMap((record) => eventSightings(eventOf(record), record)),
    ...lines.flatMap(lineSightings),
  ];
  return [...groupBy(sightings, ({ pod }) => pod).values()]
    .flatMap((ofPod) => splitBy(ofPod, 'namespace'))
    .flatMap((ofPod) => splitBy(ofPod, 'container'));
}

function lineSightings(record: FullRecord): Sighting[] {
  const { message, node, time } = record;
  const backOffs = FROM_KUBELET.test(message) ? backOffsIn(message) : [];
  if (backOffs.length > 0) {
    return backOffs.map((backOff) => {
      const label = `The kubelet holds the restart back for ${formatSeconds(backOff.delaySec)}`;
      return { ...backOff, kind: 'back-off', node, time, evidence: cite(record, label) };
    });
  }
  const row = podRow(record) ?? eventRow(record);
  if (row) return [row];
  const kill = PROBE_KILL.exec(message);
  const match = kill ?? (message.includes('Event occurred') ? BACK_OFF_EVENT.exec(message) : null);
  const reference = match && POD_REFERENCE.exec(message);
  if (!reference) return [];
  const [pod, namespace] = [reference[2] ?? reference[3]!, reference[1] ?? reference[4]!];
  const seen = { namespace, pod, container: match[1] ?? null, node, time };
  return kill
    ? [
        {
          ...seen,
          kind: 'probe-kill',
          evidence: cite(record, 'The kubelet kills it for a failed probe'),
        },
      ]
    : [
        {
          ...seen,
          kind: 'event',
          since: null,
          evidence: cite(record, 'An Event reports the back-off'),
        },
      ];
}

/** Sightings that lack the field join the group that restarted most. */
function splitBy(sightings: Sighting[], field: 'namespace' | 'container'): Sighting[][] {
  const groups = groupBy(sightings, (sighting) => sighting[field]);
  const vague = groups.get(null) ?? [];
  if (groups.size > 1) groups.delete(null);
  else return [sightings];
  const [likeliest = [], ...others] = [...groups.values()].sort((a, b) => trouble(b) - trouble(a));
  return [[...likeliest, ...vague], ...others];
}

function trouble(sightings: Sighting[]): number {
  return sightings.reduce((most, sighting) => {
    if (sighting.kind !== 'status') return Math.max(most, 1);
    return Math.max(most, sighting.restarts + (sighting.state === 'backing-off' ? 1000 : 0));
  }, 0);
}
