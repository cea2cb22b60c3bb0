import { certificateRejections } from '../../cluster/api-clients';
import {
  type ContainerHistory,
  type ContainerStatus,
  type Exit,
  hasFailedAgain,
  RESET_SEC,
} from '../../cluster/containers';
import { oncePerRun } from '../../cluster/once';
import { memoize, stringAt, valueAt } from '../../model/collections';
import type { Fault } from '../../model/faults';
import type { Instant } from '../../model/records';
import type { RuleContext } from '../rule';
import { type Explanation, explainExit } from './causes';

export type ExplainedExit = Exit & { why: Explanation | undefined };

export interface Loop extends ContainerHistory {
  exits: ExplainedExit[];
  ending: Fault['ending'];
  /** When it came up for good or was deleted, if the run shows that. */
  endedAt: Instant | null;
  /** When its pod was made. */
  created: Instant | null;
}

/** Fewer restarts than this, with no back-off on record, are not called a loop. */
const FEWEST_RESTARTS = 3;
/** The longest that each goes quiet while a container still backs off. */
const KUBELET_SILENCE_MS = 90_000;
const EVENT_SILENCE_MS = 360_000;
const ROUNDING_MS = 2000;
const SHORT_RUN_MS = 60_000;

export async function findLoops(context: RuleContext): Promise<Loop[]> {
  const loops: Loop[] = [];
  for (const pod of await context.cluster.suspects('Pod')) {
    const histories = await context.cluster.containers(pod);
    const { created, deleted } = await pod.life();
    for (const history of histories.filter((each) => isLoop(each, created))) {
      if (await hasCompleted(history)) continue;
      const address = stringAt((await pod.snapshot())?.body.status, 'podIP');
      const rejections = (await certificateRejections(context)).filter(
        (note) => address && note.address === address,
      );
      loops.push({
        ...history,
        ...(await findEnding(history, deleted, context)),
        exits: history.exits.map((exit) => ({
          ...exit,
          why: explainExit(exit, history, rejections),
        })),
        created,
      });
    }
  }
  return loops;
}

function isLoop(
  { status, lastBackOff, exits }: ContainerHistory,
  created: Instant | null,
): boolean {
  if (lastBackOff) return true;
  if (!status || status.state === 'done' || status.state === 'waiting') return false;
  const { restarts, state, time } = status;
  if (state === 'down') return hasFailedAgain(status);
  const { started, finished } = exits.at(-1)?.termination ?? {};
  const age = created && time ? time - created : Infinity;
  const lastRun = started && finished ? finished - started : age / restarts;
  return restarts >= FEWEST_RESTARTS && lastRun < RESET_SEC * 1000;
}

/** A Job that is retried until it succeeds works as meant. A server that exits with 0 does not. */
async function hasCompleted({ pod, status, lastBackOff }: ContainerHistory): Promise<boolean> {
  const [owner] = await pod.owners();
  if (owner && owner.kind !== 'Job') return false;
  // A row of `kubectl get pods` gives no phase, but a Job's stays Completed.
  const isLastRow = status?.name === null && !((lastBackOff?.time ?? NaN) > (status.time ?? NaN));
  const isOver = status?.state === 'done' || isLastRow;
  if (isOver && status.reason === 'Completed' && !status.isInit) return true;
  return !!valueAt((await owner?.snapshot())?.body.status, 'completionTime');
}

async function findEnding(
  { pod, status, exits, lastBackOff }: ContainerHistory,
  deleted: Instant | null,
  context: RuleContext,
): Promise<Pick<Loop, 'ending' | 'endedAt'>> {
  const fileEnd = (file: string): Instant =>
    context.store.segments({ file }).at(-1)?.range?.to ?? -Infinity;
  const last = exits.at(-1);
  const asOf =
    status && (status.runningSince ?? status.terminations.at(-1)?.finished ?? status.time);
  const isOutdated = !!asOf && !!last?.time && !last.termination && last.time > asOf;
  if (status && !isOutdated) {
    if (status.isInit && status.reason === 'Completed') {
      return { ending: 'recovered', endedAt: last?.time ?? status.time };
    }
    if (
      status.state === 'running' &&
      status.ready &&
      !isBetweenCrashes(status, status.time ?? context.store.range?.to)
    ) {
      return { ending: 'recovered', endedAt: status.runningSince ?? status.time };
    }
  }
  if (deleted !== null) return { ending: 'removed', endedAt: deleted };
  let lasted = false;
  if (status && !isOutdated) {
    // A table printed on the way says nothing of the end.
    const isOld = !!status.time && fileEnd(status.file) - status.time > RESET_SEC * 1000;
    lasted = (status.state !== 'done' || status.reason === 'Completed') && !isOld;
  } else if (lastBackOff && (status || !(await dumpedNamespaces(context)(pod.namespace)))) {
    const { file, time, isEvent } = lastBackOff;
    lasted = !time || fileEnd(file) - time <= (isEvent ? EVENT_SILENCE_MS : KUBELET_SILENCE_MS);
  }
  return { ending: lasted ? 'lasted' : 'unknown', endedAt: null };
}

/** Without a readiness probe, a container is ready for the moment that it runs. */
function isBetweenCrashes(
  { runningSince, terminations }: ContainerStatus,
  seen: Instant | undefined,
): boolean {
  const { started, finished } = terminations.at(-1) ?? {};
  if (!runningSince || !seen || !started || !finished) return false;
  const lastRun = finished - started;
  return lastRun < SHORT_RUN_MS && Math.abs(seen - runningSince) <= lastRun + ROUNDING_MS;
}

/** Tells whether the run ends with a dump of a namespace's pods, so that one not in it is gone. */
const dumpedNamespaces = oncePerRun(({ cluster }: RuleContext) =>
  memoize(async (namespace: string | null) => {
    for (const pod of await cluster.list('Pod', namespace ?? undefined)) {
      const snapshot = await pod.snapshot();
      if (snapshot?.time === null && !snapshot.partial) return true;
    }
    return false;
  }),
);
