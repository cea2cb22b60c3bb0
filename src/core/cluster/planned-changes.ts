import { listAt, valueAt } from '../model/collections';
import type { Job } from '../model/files';
import type { Instant, TimeRange } from '../model/records';
import { parseInstant } from '../model/time';
import type { Store } from '../store/store';
import type { Cluster } from '.';
import { KUBE_APISERVER } from './api-servers';
import { oncePerRun } from './once';

/** Operators go on rolling out for a while after an installation or update is called complete. */
const SETTLING_MS = 600_000;
/** A client gives up this long after its server went, at most. */
const AFTERMATH_MS = 180_000;

/**
 * Tells whether a moment lies in a change that is meant to happen: OpenShift's installation or
 * update, or the graceful restart of several API servers in turn.
 */
export const plannedChanges = oncePerRun(
  async (run: { store: Store; cluster: Cluster; job: Job }) => {
    const periods: TimeRange[] = [];
    for (const version of await run.cluster.list('ClusterVersion')) {
      const newestFirst = listAt((await version.snapshot())?.body.status, 'history');
      for (const step of newestFirst) {
        const [from, to] = ['startedTime', 'completionTime'].map((key) =>
          parseInstant(valueAt(step, key)),
        );
        // One that never completed may be the very fault.
        if (!from || !to) continue;
        periods.push({
          from: step === newestFirst.at(-1) ? -Infinity : from,
          to: to + SETTLING_MS,
        });
      }
    }
    const restarted = (await run.cluster.apiServers(run.job)).filter(
      ({ program, shutdowns }) => program === KUBE_APISERVER && shutdowns.length > 0,
    );
    for (const { shutdowns } of restarted.length > 1 ? restarted : []) {
      for (const { start, end } of shutdowns) periods.push({ from: start, to: end + AFTERMATH_MS });
    }
    return (time: Instant): boolean => periods.some(({ from, to }) => from <= time && time <= to);
  },
);
