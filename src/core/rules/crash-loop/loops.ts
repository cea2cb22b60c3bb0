import { certificateRejections } from '../../cluster/api-clients';
import {
  type ContainerHistory,
  type Exit,
  findEnding,
  hasCompleted,
  isLooping,
  type LoopEnd,
} from '../../cluster/containers';
import { stringAt } from '../../model/collections';
import type { Instant } from '../../model/records';
import type { RuleContext } from '../rule';
import { type Explanation, explainExit } from './causes';

export type ExplainedExit = Exit & Partial<Explanation>;

export interface Loop extends ContainerHistory, LoopEnd {
  exits: ExplainedExit[];
  /** The exit that speaks for the loop: the last, unless only an earlier one left any words. */
  telling: ExplainedExit | undefined;
  /** One with the earliest cause on record, in the container's own words if any has them. */
  firstTelling: ExplainedExit | undefined;
  /** When its pod was made. */
  created: Instant | null;
}

export async function findLoops(context: RuleContext): Promise<Loop[]> {
  const loops: Loop[] = [];
  for (const pod of await context.cluster.suspects('Pod')) {
    const { created, deleted } = await pod.life();
    for (const history of await context.cluster.containers(pod)) {
      if (!isLooping(history, created) || (await hasCompleted(history))) continue;
      const address = stringAt((await pod.snapshot())?.body.status, 'podIP');
      const all = await certificateRejections(context);
      const rejections = all.filter((note) => address && note.address === address);
      const exits = history.exits.map((exit): ExplainedExit => ({
        ...exit,
        ...explainExit(exit, history, rejections),
      }));
      const shown = exits.filter(({ signs }) => signs?.length);
      const telling = shown.at(-1) ?? exits.findLast(({ cause }) => cause);
      const firstTelling =
        exits.find(({ said, cause }) => said && cause === shown[0]?.cause) ?? shown[0];
      const end = await findEnding(history, deleted, context);
      loops.push({ ...history, ...end, exits, telling, firstTelling, created });
    }
  }
  return loops;
}
