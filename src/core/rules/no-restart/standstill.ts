import {
  downAt,
  endedByItself,
  followLives,
  type Life,
  MANAGER,
  restartedForLong,
  type Track,
} from '../../cluster/units';
import type { FullRecord, Instant } from '../../model/records';
import type { Store } from '../../store/store';
import { fullUnitName } from '../../systemd';

/** A `daemon-reload`, or a `systemctl start` of `units` that sudo logged. Neither restarts anything. */
export interface Nudge {
  record: FullRecord;
  time: Instant;
  units: string[] | null;
}

/** A unit that ran on, undisturbed, after a nudge. */
export interface Standstill {
  track: Track;
  life: Life;
  until: Instant;
  reload: Nudge | undefined;
  request: Nudge | undefined;
}

export const NUDGE_PHRASES = ['Reloading', 'bin/systemctl '];

const SHORTEST_WAIT_MS = 10_000;

export async function readNudges(store: Store): Promise<Nudge[]> {
  const records = await store.find({ program: [MANAGER, 'sudo'], phrases: NUDGE_PHRASES });
  return records.flatMap((record): Nudge[] => {
    const { time, message } = record;
    if (time === null) return [];
    if (/^Reloading\.*$/.test(message.trim())) return [{ record, time, units: null }];
    const words = /COMMAND=\S{0,100}systemctl (.*)/.exec(message)?.[1]?.split(/\s+/) ?? [];
    const [verb, ...names] = words.filter((word) => word && !word.startsWith('-'));
    return verb === 'start' ? [{ record, time, units: names.map(fullUnitName) }] : [];
  });
}

/** The longest one. Earlier steps of a test may have killed the unit on purpose, so only what follows counts. */
export function findStandstill(track: Track, all: readonly Nudge[]): Standstill | undefined {
  const history = followLives(track.events);
  if (restartedForLong(history)) return undefined;
  const { lives } = history;
  const found = lives.slice(lives.findLastIndex(endedByItself) + 1).flatMap((life) => {
    if (!life.ready || life.ready.kind === 'finished') return [];
    const { clock, record: ready } = life.ready;
    const until = downAt(life) ?? track.seenUntil;
    const nudges = all.filter(
      ({ record, time }) =>
        time > clock &&
        time <= until - SHORTEST_WAIT_MS &&
        (ready.node ? record.node === ready.node : record.file === ready.file),
    );
    const request = nudges.findLast(({ units }) => units?.includes(track.unit));
    const reload = beforeLongestSilence(
      nudges.filter(({ units }) => !units),
      until,
    );
    return (request ?? reload) ? [{ track, life, until, reload, request }] : [];
  });
  const length = ({ life, until }: Standstill): number => until - life.start.clock;
  return found.sort((a, b) => length(b) - length(a))[0];
}

/** Setting up and cleaning up reload too. */
function beforeLongestSilence(reloads: Nudge[], until: Instant): Nudge | undefined {
  const silences = reloads.map(({ time }, index) => (reloads[index + 1]?.time ?? until) - time);
  return reloads[silences.indexOf(silences.reduce((a, b) => Math.max(a, b), 0))];
}
