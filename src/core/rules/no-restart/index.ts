import { tracksMatching, UNIT_PHRASES, unitTracks } from '../../cluster/units';
import { uniqueBy } from '../../model/collections';
import { fullUnitName } from '../../systemd';
import type { Rule } from '../rule';
import { describeStandstill } from './fault';
import { findStandstill, NUDGE_PHRASES, readNudges } from './standstill';

/** systemd's lines about a unit that someone has acted on. */
const DRIVEN = ['Stopping ', 'Scheduled restart job'];

export const noRestartRule: Rule = {
  name: 'no-restart',
  description: 'A test waited for a systemd unit to fail, but the journal shows no new start.',
  phrases: [...NUDGE_PHRASES, ...DRIVEN, ...UNIT_PHRASES],
  async run({ store, namesInQuestion }) {
    if (namesInQuestion.size === 0) return [];
    const inQuestion = [...namesInQuestion].map(fullUnitName);
    const nudges = await readNudges(store);
    const file = [...new Set(nudges.map(({ record }) => record.file))];
    const requested = nudges.flatMap(({ units }) => units ?? []);
    if (file.length === 0) return [];
    const tracks = [
      ...(await unitTracks(store, requested, file)),
      ...(await tracksMatching(store, { file, unit: inQuestion })),
      ...(await tracksMatching(store, { file, phrases: DRIVEN })),
    ];
    return uniqueBy(tracks, ({ events }) => events[0]!.record.id)
      .flatMap((track) => findStandstill(track, nudges) ?? [])
      .map(describeStandstill);
  },
};
