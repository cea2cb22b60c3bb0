import { unitTracks } from '../../cluster/units';
import { uniqueBy } from '../../model/collections';
import type { Rule } from '../rule';
import { describeStandstill } from './fault';
import { findStandstill, NUDGE_PHRASES, readNudges } from './standstill';

/** systemd's lines about a unit that someone has acted on. */
const DRIVEN = ['Stopping ', 'Scheduled restart job'];

export const noRestartRule: Rule = {
  name: 'no-restart',
  phrases: [...NUDGE_PHRASES, ...DRIVEN],
  onlyAsCause: true,
  async run({ store, cluster, toExamine }) {
    const nudges = await readNudges(store);
    const file = [...new Set(nudges.map(({ record }) => record.file))];
    const requested = nudges.flatMap(({ units }) => units ?? []);
    if (file.length === 0) return [];
    const tracks = [
      ...(await unitTracks(store, requested, file)),
      ...(await cluster.units({ file, unit: toExamine.units })),
      ...(await cluster.units({ file, phrases: DRIVEN })),
    ];
    return uniqueBy(tracks, ({ events }) => events[0]!.record.id)
      .flatMap((track) => findStandstill(track, nudges) ?? [])
      .map(describeStandstill);
  },
};
