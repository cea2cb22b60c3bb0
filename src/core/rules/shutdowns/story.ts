import type { Interval } from '../../formats/documents';
import type { RunDocument } from '../../model/files';
import type { Store } from '../../store/store';
import { findLateTraffic, type LateTraffic } from './late';
import { countOutcomes, type Outcomes } from './request';
import type { Shutdown } from './shutdowns';
import { findBrokenConnections, findMinuteBefore, type MinuteBefore } from './surroundings';
import { judgeAsTest, type Verdict } from './verdict';

/** All that the run tells about one shutdown. */
export interface Story extends LateTraffic {
  shutdown: Shutdown;
  test: Verdict;
  outcomes: Outcomes;
  brokenConnections: RunDocument<Interval>[];
  impact: 'none' | 'harmed' | 'unknown';
  before: MinuteBefore;
}

export async function storyOf(
  store: Store,
  shutdown: Shutdown,
  all: readonly Shutdown[],
): Promise<Story> {
  const traffic = await findLateTraffic(store, shutdown);
  const outcomes = countOutcomes(traffic.requests);
  const brokenConnections = findBrokenConnections(store, shutdown);
  const harmed = outcomes.serverError > 0 || brokenConnections.length > 0;
  const complete = (traffic.auditCovers || traffic.httpCovers) && outcomes.unknown === 0;
  return {
    ...traffic,
    shutdown,
    test: await judgeAsTest(store, shutdown.lateEvent),
    outcomes,
    brokenConnections,
    impact: harmed ? 'harmed' : complete ? 'none' : 'unknown',
    before: await findMinuteBefore(store, shutdown, all),
  };
}
