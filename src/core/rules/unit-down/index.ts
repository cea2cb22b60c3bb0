import type { Cluster, ClusterObject } from '../../cluster';
import {
  followLives,
  NODE_UNITS,
  type Track,
  type UnitEvent,
  unitSubject,
} from '../../cluster/units';
import { citeEach, markAt } from '../../model/cite';
import type { Fault, Symptom } from '../../model/faults';
import { escapeRegExp, formatSeconds } from '../../model/text';
import { formatClock, toIso } from '../../model/time';
import type { Store } from '../../store/store';
import type { Rule } from '../rule';
import { explainExit, journalQuery, laneName, nodeUnitSymptoms } from '../shared/units';

/** Anything shorter is a restart, which the node's lease outlasts. */
const SHORTEST_MS = 30_000;

/** A stop this near the end of the run is its teardown. */
const TEARDOWN_MS = 10_000;

const DOWN = ['stopping', 'stopped', 'failed', 'succeeded'];

interface Absence {
  down: UnitEvent;
  up?: UnitEvent;
}

export const unitDownRule: Rule = {
  name: 'unit-down',
  async run({ store, cluster }) {
    const tracks = await cluster.units({ unit: NODE_UNITS });
    const faults = tracks.flatMap((track) =>
      findAbsences(track, store.range?.to ?? 0).map((absence) =>
        describe(store, cluster, track, absence),
      ),
    );
    return Promise.all(faults);
  },
};

function findAbsences({ events, beforeBoot }: Track, runEnd: number): Absence[] {
  const { lives } = followLives(events);
  const absences: Absence[] = [];
  let open: Absence | undefined;
  for (const event of events.filter(({ record }) => record.time !== null)) {
    if (event.kind === 'starting' || event.kind === 'started') {
      if (open) open.up = event;
      open = undefined;
    } else if (!open && DOWN.includes(event.kind)) absences.push((open = { down: event }));
  }
  // What systemd restarts, or gave up restarting, is a loop.
  const retried = new Set(
    lives
      .filter((life) => life.restart || life.automatic || life.refusals.length > 0)
      .map(({ end }) => end),
  );
  return absences.filter(({ down, up }) => {
    if (retried.has(down) && down.kind === 'failed') return false;
    if (up) return up.clock - down.clock >= SHORTEST_MS;
    return !beforeBoot && (down.kind === 'failed' || runEnd - down.clock >= TEARDOWN_MS);
  });
}

async function describe(
  store: Store,
  cluster: Cluster,
  track: Track,
  { down, up }: Absence,
): Promise<Fault> {
  const { unit, host, seenUntil } = track;
  const lane = laneName(track);
  const failed = down.kind === 'failed';
  const how = failed ? 'failed' : down.kind === 'succeeded' ? 'exited' : 'was stopped';
  const lives = followLives(track.events).lives.filter(({ end }) => failed && end === down);
  const exit = await explainExit(store, unit, lives);
  const range = { from: down.clock, to: up?.clock ?? seenUntil };
  const downSec = Math.round((range.to - range.from) / 1000);
  const isSeenDown = !up && downSec * 1000 >= SHORTEST_MS;
  const then = up
    ? `was started again ${formatSeconds(downSec)} later`
    : isSeenDown
      ? `was still down when the journal ends, ${formatSeconds(downSec)} later`
      : 'the journal shows no start after that';
  const node = host
    ? await cluster.find({ kind: 'Node', namespace: null, name: host, cluster: track.cluster })
    : null;
  const neverStarted: ClusterObject[] = [];
  for (const pod of node ? await cluster.podsOn(node) : []) {
    const { created } = await pod.life();
    if (created !== null && created >= range.from && created <= (up?.clock ?? Infinity))
      neverStarted.push(pod);
  }
  const names = node && unit === 'kubelet.service' ? await cluster.nodeNames(node.name) : [];
  const refusesClients = names.map((name): Symptom => ({
    patterns: [
      new RegExp(`(?<![\\w.-])${escapeRegExp(name)}:10250\\b`),
      /refused|timeout|no route/,
    ],
    shows: 'that this kubelet did not answer',
    seenBy: 'anyone',
  }));
  return {
    title: `${lane} ${how} and ${up ? `was down for ${formatSeconds(downSec)}` : 'stayed down'}`,
    summary: `${lane} ${how} at ${formatClock(down.clock)}, and ${then}.${exit.text}`,
    identity: [unit, how],
    facts: { unit, node: host, failed, downAt: toIso(down.clock), upAt: toIso(up?.clock) },
    evidence: citeEach([
      [exit.line, 'What the service said before it ended'],
      [down.record, `It ${how}`],
      [up?.record, 'It is started again'],
    ]),
    nextSteps: [
      failed
        ? `Mend the cause and run systemctl start ${unit}: systemd did not restart it.`
        : `Find what stopped ${unit}, and have that start it again when it is done.`,
    ],
    subjects: [unitSubject(track)],
    range,
    ending: up ? 'recovered' : isSeenDown ? 'lasted' : 'unknown',
    // Provisioning and teardown stop these units on purpose.
    weight: failed ? 'serious' : 'routine',
    commonplace: !failed,
    affects: neverStarted,
    symptoms: [...refusesClients, ...nodeUnitSymptoms(unit)],
    complaint: exit.line && { text: exit.line.message, time: exit.line.time },
    triggers: [{ did: `was running when ${lane} ${how}`, time: down.clock }],
    spans: [
      { ...markAt(down.record, down.clock, 'down', 'bad'), ...range, group: 'restarts', lane },
    ],
    queries: [journalQuery(track)],
  };
}
