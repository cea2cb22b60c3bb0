import { memoize, valueAt } from '../../model/collections';
import type { Ending } from '../../model/health';
import type { Instant } from '../../model/records';
import { oncePerRun, type OpenRun } from '../once';
import { RESET_SEC, ROUNDING } from './exits';
import type { ContainerHistory } from './history';
import { type ContainerStatus, hasFailedAgain } from './statuses';

export interface LoopEnd {
  ending: Ending;
  /** When it came up for good or was deleted, if the run shows that. */
  endedAt: Instant | null;
}

/** Fewer restarts than this, with no back-off on record, are not called a loop. */
const FEWEST_RESTARTS = 3;
/** The longest that each goes quiet while a container still backs off. */
const KUBELET_SILENCE_MS = 90_000;
const EVENT_SILENCE_MS = 360_000;
const SHORT_RUN_MS = 60_000;

export function isLooping(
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
export async function hasCompleted({
  pod,
  status,
  lastBackOff,
}: ContainerHistory): Promise<boolean> {
  const [owner] = await pod.owners();
  if (owner && owner.kind !== 'Job') return false;
  // A row of `kubectl get pods` gives no phase, but a Job's stays Completed.
  const isLastRow = status?.name === null && !((lastBackOff?.time ?? NaN) > (status.time ?? NaN));
  const isOver = status?.state === 'done' || isLastRow;
  if (isOver && status.reason === 'Completed' && !status.isInit) return true;
  return !!valueAt((await owner?.snapshot())?.body.status, 'completionTime');
}

export async function findEnding(
  { pod, status, exits, lastBackOff }: ContainerHistory,
  deleted: Instant | null,
  run: OpenRun,
): Promise<LoopEnd> {
  const fileEnd = (file: string): Instant =>
    run.store.segments({ file }).at(-1)?.range?.to ?? -Infinity;
  const last = exits.at(-1);
  const asOf =
    status && (status.runningSince ?? status.terminations.at(-1)?.finished ?? status.time);
  const isOutdated = !!asOf && !!last?.time && !last.termination && last.time > asOf;
  const current = isOutdated ? undefined : status;
  if (current?.isInit && current.reason === 'Completed') {
    return { ending: 'recovered', endedAt: last?.time ?? current.time };
  }
  if (current && staysUp(current, current.time ?? run.store.range?.to)) {
    return { ending: 'recovered', endedAt: current.runningSince ?? current.time };
  }
  if (deleted !== null) return { ending: 'removed', endedAt: deleted };
  let lasted = false;
  if (current) {
    // A table printed on the way says nothing of the end.
    const isOld = !!current.time && fileEnd(current.file) - current.time > RESET_SEC * 1000;
    lasted = (current.state !== 'done' || current.reason === 'Completed') && !isOld;
  } else if (lastBackOff && (status || !(await dumpedNamespaces(run)(pod.namespace)))) {
    const { file, time, isEvent } = lastBackOff;
    lasted = !time || fileEnd(file) - time <= (isEvent ? EVENT_SILENCE_MS : KUBELET_SILENCE_MS);
  }
  return { ending: lasted ? 'lasted' : 'unknown', endedAt: null };
}

/** Without a readiness probe, a container is ready for the moment that it runs. */
function staysUp(status: ContainerStatus, seen: Instant | undefined): boolean {
  const { state, ready, restarts, runningSince, terminations } = status;
  const { started, finished } = terminations.at(-1) ?? {};
  if (state !== 'running' || !ready) return false;
  if (restarts <= 1 || !runningSince || !seen || !started || !finished) return true;
  const lastRun = finished - started;
  return lastRun >= SHORT_RUN_MS || Math.abs(seen - runningSince) > lastRun + ROUNDING;
}

/** Tells whether the run ends with a dump of a namespace's pods, so that one not in it is gone. */
const dumpedNamespaces = oncePerRun(({ cluster }: OpenRun) =>
  memoize(async (namespace: string | null) => {
    for (const pod of await cluster.list('Pod', namespace ?? undefined)) {
      const snapshot = await pod.snapshot();
      if (snapshot?.time === null && !snapshot.partial) return true;
    }
    return false;
  }),
);
