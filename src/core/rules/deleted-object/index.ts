import type { ApiRequest, Cluster, ClusterObject } from '../../cluster';
import { findDeletion } from '../../cluster/health';
import { cite } from '../../model/cite';
import { groupBy } from '../../model/collections';
import type { Fault } from '../../model/faults';
import type { Instant } from '../../model/records';
import { describeSubject, isSameSubject } from '../../model/subjects';
import { escapeRegExp } from '../../model/text';
import { formatClock } from '../../model/time';
import type { Rule } from '../rule';
import { triggeredBy } from '../shared/trouble-fault';

const GONE = String.raw`not ?found|does not exist|no longer|(?:was|been|being) (?:deleted|terminated)|is gone|disappeared|exit code 137`;
/** A wait for deletion says these too. */
const NO_WAIT_FOR_DELETION =
  /^(?![^]*(?:to be (?:deleted|gone|removed|not ?found)|to disappear|expected[^\n]{0,40}not ?found))/i;

/** A wait for deletion ends at the first 404. Whoever asks again wanted it there. */
const STILL_ASKED = 3;
const POLL_MS = 5000;

export const deletedObjectRule: Rule = {
  name: 'deleted-object',
  onlyAsCause: true,
  async run({ cluster, toExamine }) {
    const faults: Fault[] = [];
    const requests = await cluster.requests({ codes: [404], verb: 'get', byController: false });
    const misses = groupBy(requests, ({ target }) => target.name);
    const objects = new Set(toExamine.objects);
    for (const own of misses.values()) {
      const { target, time } = own.at(-1)!;
      // kubectl asks for the namespace of whatever it misses.
      const missed =
        own.length >= STILL_ASKED &&
        target.kind !== 'Namespace' &&
        (await cluster.find(target, time));
      if (missed) objects.add(missed);
    }
    for (const object of objects) {
      const namespace = object.namespace
        ? await cluster.find({
            kind: 'Namespace',
            namespace: null,
            name: object.namespace,
            cluster: object.cluster,
          })
        : null;
      const deletions: [ClusterObject, ApiRequest][] = [];
      for (const removed of [
        object,
        ...(await object.owners()),
        ...(namespace ? [namespace] : []),
      ]) {
        const deletion = await findDeletion(removed);
        if (deletion) deletions.push([removed, deletion]);
      }
      const [first] = deletions.sort(([, a], [, b]) => a.time - b.time);
      if (!first) continue;
      const reborn = await findRebirth(object, await cluster.named(object.name), first[1].time);
      const asked = (misses.get(object.name) ?? []).filter(
        ({ time, target }) => time >= first[1].time && isSameSubject(target, object),
      );
      const isWanted =
        asked.length >= STILL_ASKED && !(await isOwnCheck(asked[0]!, first[1], cluster));
      faults.push(describe(object, ...first, reborn, isWanted ? asked : []));
    }
    return faults;
  },
};

/** Who begins to ask just after a deletion is the one that deleted, making sure. */
async function isOwnCheck(
  miss: ApiRequest,
  { time }: ApiRequest,
  cluster: Cluster,
): Promise<boolean> {
  if (miss.time - time > POLL_MS) return false;
  const { resource, user, target } = miss;
  const filter = { verb: 'get', codes: [200], resource, user, from: time - POLL_MS, to: time };
  return !(await cluster.requests(filter)).some((each) => isSameSubject(each.target, target));
}

async function findRebirth(
  object: ClusterObject,
  bearers: ClusterObject[],
  after: Instant,
): Promise<Instant | null> {
  for (const other of bearers) {
    if (other === object || !isSameSubject({ ...other, uid: undefined }, object)) continue;
    const { created } = await other.life();
    if (created !== null && created >= after - 1000) return created;
  }
  return null;
}

function describe(
  object: ClusterObject,
  removed: ClusterObject,
  deletion: ApiRequest,
  reborn: Instant | null,
  asked: ApiRequest[],
): Fault {
  const did = `${deletion.subresource === 'eviction' ? 'evicted' : 'deleted'} ${describeSubject(removed)}`;
  const name = `(?<![\\w.-])${escapeRegExp(object.name)}(?![\\w-])`;
  const kind = object.kind.toLowerCase().replace(/y$/, '');
  return {
    title: `${describeSubject(object)} was deleted while still needed`,
    summary: `${deletion.user}${deletion.agent && ` (${deletion.agent})`} ${did} at ${formatClock(deletion.time)}${removed === object ? '' : `, and ${describeSubject(object)} went with it`}.`,
    identity: [object.kind, removed.kind],
    facts: {
      kind: object.kind,
      namespace: object.namespace,
      name: object.name,
      deletedBy: deletion.user,
    },
    evidence: asked.slice(-1).map((request) => cite(request, `${request.user} still asks for it`)),
    nextSteps: ['Narrow what the deletion selects, or give each test objects of its own.'],
    subjects: [object],
    range: { from: deletion.time, to: Math.max(deletion.time, reborn ?? 0) },
    ending: reborn === null ? 'lasted' : 'recovered',
    sharpStart: true,
    commonplace: true,
    explains: asked.length === 0 ? 'by-symptom' : 'fully',
    symptoms: [
      {
        patterns: [
          new RegExp(`${kind}[^\\n]{0,80}${name}[^\\n]{0,200}(?:${GONE})`, 'i'),
          NO_WAIT_FOR_DELETION,
        ],
        shows: `that ${describeSubject(object)} was gone`,
        seenBy: object.namespace && object.namespace !== 'default' ? 'nearby' : 'anyone',
      },
    ],
    triggers: [triggeredBy(deletion, did, removed)],
  };
}
