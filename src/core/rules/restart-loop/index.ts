import type { Rule } from '../unported';
import { testsExplained } from './blame';
import { eventOf, RESTART_PHRASES } from './events';
import { draftOf } from './finding';
import { loopOf } from './loop';
import { findStandstills, noRestartRule } from './no-restart';
import { KERNEL_BANNER, MANAGER, readTracks } from './tracks';

const restartLoopRule: Rule = {
  name: 'restart-loop',
  description: 'A systemd unit was restarted again and again, or its start limit refused a start.',
  phrases: [...RESTART_PHRASES, KERNEL_BANNER],

  async run(context) {
    const { store } = context;
    const signs = await store.find({ program: MANAGER, phrases: RESTART_PHRASES });
    if (signs.length === 0) return [];
    const units = new Set(signs.flatMap((record) => eventOf(record)?.unit ?? []));
    const files = new Set(signs.map(({ file }) => file));
    const tracks = await readTracks(store, [...units], [...files]);
    const standstills = await context.shared(findStandstills);
    return Promise.all(
      tracks
        .flatMap((track) => loopOf(track) ?? [])
        .map((loop) => {
          const explained = testsExplained(loop, context).filter(
            (test) => !standstills.some((standstill) => standstill.test === test),
          );
          return draftOf(loop, explained, context);
        }),
    );
  },
};

export const restartRules: Rule[] = [restartLoopRule, noRestartRule];
