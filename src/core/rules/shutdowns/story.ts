import type { Interval } from '../../formats/documents';
import type { RunDocument } from '../../model/files';
import type { Store } from '../../store/store';
import type { RuleContext } from '../unported';
import { findLateTraffic, type LateTraffic } from './late';
import { countOutcomes, type Outcomes } from './request';
import { KUBE_APISERVER } from './servers';
import { findShutdowns, type Shutdown } from './shutdowns';
import { findBrokenConnections, findMinuteBefore, type MinuteBefore } from './surroundings';
import { judgeAsTest, type Verdict } from './verdict';

/** All that the run tells about one shutdown. */
export interface Story extends LateTraffic {
  shutdown: Shutdown;
  test: Verdict;
  outcomes: Outcomes;
  brokenConnections: RunDocument<Interval>[];
  /** Requests kept coming until the listener closed. */
  busyAtClose: boolean;
  /** The server closed on them with no retry phase, so whoever came next found the port shut. */
  closedOnClients: boolean;
  impact: 'none' | 'harmed' | 'unknown';
  before: MinuteBefore;
}

const BUSY_WITHIN_MS = 1000;

/** Ask for it through `context.shared`. */
export async function findStories(context: RuleContext): Promise<Story[]> {
  const shutdowns = await context.shared(findShutdowns);
  const stories: Story[] = [];
  for (const shutdown of shutdowns) stories.push(await storyOf(context.store, shutdown, shutdowns));
  return stories;
}

/** An aggregated server stops at every rollout, behind kube-apiserver: that alone is no news. */
export function isRoutine({ shutdown, impact }: Story): boolean {
  return shutdown.instance.server !== KUBE_APISERVER && !shutdown.lateEvent && impact !== 'harmed';
}

async function storyOf(store: Store, shutdown: Shutdown, all: readonly Shutdown[]): Promise<Story> {
  const traffic = await findLateTraffic(store, shutdown);
  const outcomes = countOutcomes(traffic.requests);
  const brokenConnections = findBrokenConnections(store, shutdown);
  const harmed = outcomes.serverError > 0 || brokenConnections.length > 0;
  const complete = (traffic.auditCovers || traffic.httpCovers) && outcomes.unknown === 0;
  const { closed, drained } = shutdown.phases;
  const lastRequest = traffic.requests.at(-1)?.received ?? -Infinity;
  const busyAtClose = closed !== undefined && closed.time - lastRequest < BUSY_WITHIN_MS;
  // A server that tells clients to retry keeps listening until it has drained.
  const closedOnClients =
    busyAtClose && outcomes.rejected === 0 && closed.time < (drained?.time ?? -Infinity);
  return {
    ...traffic,
    busyAtClose,
    closedOnClients,
    shutdown,
    test: await judgeAsTest(store, shutdown.lateEvent),
    outcomes,
    brokenConnections,
    impact: harmed ? 'harmed' : complete && !closedOnClients ? 'none' : 'unknown',
    before: await findMinuteBefore(store, shutdown, all),
  };
}
