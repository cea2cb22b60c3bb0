import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { TimeRange } from '../../../src/core/model/records';
import type { ObjectAddress } from '../../../src/core/model/subjects';
import type { ObjectHistoryPage } from '../../../src/extension/cluster/protocol';
import { useRequest } from '../../shared/use-request';
import { savedState, useSavedState } from '../../shared/vscode';
import { Block } from '../finding/block';
import { useFocusWhenDrawn } from '../hooks';
import { host, openLine } from '../host';
import { Lanes, ZoomButtons } from '../lanes/lanes';
import { findExtent } from '../lanes/scale';
import { Notice } from '../notice';
import { Header } from './header';
import { History } from './history';
import { objectLanes } from './lanes';
import { Relations } from './relations';
import './view.css';

const LONGEST_TRAIL = 50;

export function ObjectView({ revision }: { revision: number }): VNode {
  // The objects visited, the one on show last.
  const [trail, setTrail] = useSavedState<ObjectAddress[]>('trail', []);
  const [all, setAll] = useSavedState('showsAll', false);
  const address = trail.at(-1);
  const { value: page, error } = useRequest(
    address ? (signal) => host.request('object', { address, all }, signal) : null,
    [address, all, revision],
  );
  const focus = useFocusWhenDrawn();
  const key = JSON.stringify(page?.lanes.address);

  useLayoutEffect(
    () =>
      host.on('showObject', (next) => {
        const earlier = savedState<ObjectAddress[]>('trail', []);
        if (JSON.stringify(earlier.at(-1)) !== JSON.stringify(next))
          setTrail([...earlier, next].slice(-LONGEST_TRAIL));
      }),
    [],
  );
  useLayoutEffect(() => {
    window.scrollTo(0, 0);
    if (page && document.hasFocus()) focus('.object h1');
  }, [key]);

  if (page === null) return <Notice>The run holds no such object.</Notice>;
  if (!page) return <Notice busy={!error}>{error?.message ?? 'Reading the run…'}</Notice>;
  return (
    <main key={key} class="finding object" data-object={`${page.object.kind} ${page.object.name}`}>
      <Header page={page} previous={trail.at(-2)} onBack={() => setTrail(trail.slice(0, -1))} />
      <Relations page={page} />
      <Life page={page} />
      <History page={page} all={all} onAll={setAll} />
    </main>
  );
}

function Life({ page }: { page: ObjectHistoryPage }): VNode | null {
  const lanes = useMemo(() => objectLanes(page.lanes), [page]);
  const [view, onView] = useState<TimeRange | null>(null);
  const marks = lanes.flatMap((lane) => lane.marks);
  const domain = useMemo(() => findExtent(marks), [lanes]);
  // One bar would only repeat the header.
  if (!domain || marks.length < 3) return null;
  const viewport = { domain, view, onView };
  return (
    <Block title="Over time" icon="graph-line" actions={<ZoomButtons {...viewport} />}>
      <div class="card chart">
        <Lanes
          {...viewport}
          label="The object over time"
          lanes={lanes}
          zone="utc"
          onOpen={({ at }) => at && openLine(at)}
          onRange={onView}
        />
      </div>
    </Block>
  );
}
