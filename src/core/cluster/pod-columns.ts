import { listAt, numberAt, stringAt, sum, valueAt } from '../model/collections';

interface PodColumns {
  ready: string;
  status: string;
  restarts: number;
}

/** READY, STATUS and RESTARTS, as `kubectl get pods` would print them. */
export function podColumns(pod: unknown): PodColumns {
  // A body rebuilt from a row keeps the row's own words, since it has one container for all.
  const printed = valueAt(pod, 'status', 'printed');
  if (printed) return printed as PodColumns;
  const [containers = [], init = []] = ['containerStatuses', 'initContainerStatuses'].map((key) =>
    listAt(pod, 'status', key),
  );
  const ready = containers.filter((each) => valueAt(each, 'ready') === true).length;
  const total = containers.length || listAt(pod, 'spec', 'containers').length || 1;
  const restarts = sum([...init, ...containers].map((each) => numberAt(each, 'restartCount') ?? 0));
  return { ready: `${ready}/${total}`, status: podStatus(pod, containers, init), restarts };
}

function podStatus(pod: unknown, containers: unknown[], init: unknown[]): string {
  const phase = stringAt(pod, 'status', 'phase');
  const isOver = phase === 'Succeeded' || phase === 'Failed';
  if (stringAt(pod, 'metadata', 'deletionTimestamp') && !isOver) return 'Terminating';
  const stuck = init.findIndex(
    (each) =>
      valueAt(each, 'state', 'terminated', 'exitCode') !== 0 && valueAt(each, 'ready') !== true,
  );
  if (stuck >= 0 && phase !== 'Running') {
    const reason = stateReason(init[stuck]);
    return `Init:${reason && reason !== 'PodInitializing' ? reason : `${stuck}/${init.length}`}`;
  }
  const reasons = containers.flatMap((each) => stateReason(each) ?? []);
  const reason = reasons.find((each) => each !== 'Completed' || phase !== 'Running');
  return stringAt(pod, 'status', 'reason') ?? reason ?? phase ?? 'Unknown';
}

function stateReason(container: unknown): string | undefined {
  const state = valueAt(container, 'state');
  return stringAt(state, 'waiting', 'reason') ?? stringAt(state, 'terminated', 'reason');
}
