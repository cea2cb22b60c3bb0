import { RESTART_PHRASES } from '../../cluster/units';
import type { Rule } from '../rule';
import { describeLoop } from './fault';
import { findLoop } from './loop';

export const restartLoopRule: Rule = {
  name: 'restart-loop',
  phrases: RESTART_PHRASES,
  async run({ store, cluster }) {
    const tracks = await cluster.units({ phrases: RESTART_PHRASES });
    const loops = tracks.flatMap((track) => findLoop(track) ?? []);
    return Promise.all(loops.map((loop) => describeLoop(store, loop)));
  },
};
