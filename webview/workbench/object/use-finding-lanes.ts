import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { TimeRange } from '../../../src/core/model/records';
import { useRequest } from '../../shared/use-request';
import { host } from '../host';
import type { Lane } from '../lanes/layout';
import { findExtent } from '../lanes/scale';
import { findingLanes, MORE_OBJECTS } from './lanes';

const FIRST_OBJECTS = 6;

/** The lanes of a finding's tests and objects. `toggle` says whether the lane was one of them. */
export function useFindingLanes(
  findingId: string | null,
  onView: (view: TimeRange | null) => void,
): {
  lanes: Lane[];
  toggle: (key: string) => boolean;
} {
  const [limit, setLimit] = useState(FIRST_OBJECTS);
  const [toggled, setToggled] = useState<string[]>([]);
  useLayoutEffect(() => {
    setLimit(FIRST_OBJECTS);
    setToggled([]);
  }, [findingId]);
  const drawn = useRequest(
    async (signal) => findingId && host.request('findingLanes', { findingId, limit }, signal),
    [findingId, limit],
  ).value;
  // A culprit may have run long before the finding began.
  useLayoutEffect(() => {
    if (drawn && drawn.range && limit === FIRST_OBJECTS) onView(findExtent([drawn.range]));
  }, [drawn]);
  const lanes = useMemo(() => (drawn ? findingLanes(drawn, toggled) : []), [drawn, toggled]);
  function toggle(key: string): boolean {
    if (!lanes.some((lane) => lane.key === key)) return false;
    if (key === MORE_OBJECTS) setLimit(limit + (drawn ? drawn.leftOut : 0));
    else setToggled(toggled.includes(key) ? toggled.filter((k) => k !== key) : [...toggled, key]);
    return true;
  }
  return { lanes, toggle };
}
