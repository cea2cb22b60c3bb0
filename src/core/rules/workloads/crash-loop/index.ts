import type { FindingDraft } from '../../../model/findings';
import type { Rule } from '../../unported';
import { apiHistory } from '../outages/find';
import { draftOf } from './finding';
import { findLoops } from './history';
import { NODE_PHRASES } from './node-evidence';
import { SIGHTING_PHRASES } from './sightings';
import { tellStory } from './story';
import { findVictims, WAITING_PHRASES } from './victims';

export const crashLoopRule: Rule = {
  name: 'crash-loop',
  description: 'Containers that kept exiting, why, and the tests that caused it or failed of it.',
  phrases: [...SIGHTING_PHRASES, ...NODE_PHRASES, ...WAITING_PHRASES],
  async run(context) {
    const loops = await findLoops(context);
    if (loops.length === 0) return [];
    const api = await context.shared(apiHistory);
    const drafts: FindingDraft[] = [];
    for (const [loop, victims] of await findVictims(loops, context)) {
      drafts.push(draftOf(await tellStory(loop, victims, context), context.tests, api));
    }
    return drafts;
  },
};
