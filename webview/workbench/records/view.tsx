import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { QueryError } from '../../../src/core/model/errors';
import type { Position, TimeRange } from '../../../src/core/model/records';
import type { Selection } from '../../../src/core/model/run';
import type { RecordsTarget, TableRow } from '../../../src/extension/workbench/protocol';
import { Button, IconButton } from '../../shared/controls';
import { useRequest } from '../../shared/use-request';
import { useSavedState } from '../../shared/vscode';
import { useFocusWhenDrawn, useSize } from '../hooks';
import { host, openLine } from '../host';
import type { Zone } from '../labels';
import { findExtent } from '../lanes/scale';
import { Notice } from '../notice';
import { Detail } from './detail';
import { Facets, type OnFilter } from './facets';
import { QueryBar } from './query-bar';
import { periodOfQuery, toggleFilter } from './query-editing';
import { RecordTable } from './table';
import { Timeline } from './timeline';
import { TimelinePane } from './timeline-pane';
import { Toolbar } from './toolbar';
import { useResult } from './use-result';
import './view.css';

const ROOM_FOR_FACETS = 760;
const AROUND_MS = 30_000;

export function RecordsView({ revision }: { revision: number }): VNode {
  const { selection, select, result, painted } = useResult(revision);
  const [text, setText] = useSavedState('text', selection.query);
  const [zone, setZone] = useSavedState<Zone>('zone', 'utc');
  const [view, setView] = useSavedState<TimeRange | null>('view', null);
  const [showsTimeline, setShowsTimeline] = useSavedState('showsTimeline', true);
  const [findingId, setFindingId] = useSavedState<string | null>('findingId', null);
  const main = useRef<HTMLElement>(null);
  const isWide = useSize(main).width > ROOM_FOR_FACETS;
  const [wideFacets, setWideFacets] = useSavedState('showsFacets', true);
  const [narrowFacets, setNarrowFacets] = useState(false);
  const [showsFacets, setShowsFacets] = isWide
    ? [wideFacets, setWideFacets]
    : [narrowFacets, setNarrowFacets];
  const [showsDetail, setShowsDetail] = useSavedState('showsDetail', false);
  const [current, setCurrent] = useState<TableRow>();
  const input = useRef<HTMLInputElement>(null);
  const grid = useRef<HTMLDivElement>(null);
  const clicked = useRef<TableRow | undefined>(undefined);
  const awaitsRecord = useRef(false);
  const focus = useFocusWhenDrawn();

  const overview = useRequest((signal) => host.request('overview', null, signal), [revision]).value;
  const domain = useMemo(
    () =>
      overview && findExtent(overview.range ? [overview.range, ...overview.spans] : overview.spans),
    [overview],
  );
  // Only a query that ran is worth remembering.
  const history = useRequest(
    painted
      ? (signal) => host.request('history', { add: painted.selection.query.trim() }, signal)
      : null,
    [painted],
  ).value;

  function show(next: Selection, around?: Position): void {
    select(next, around);
    setText(next.query);
    const period = periodOfQuery(next.query);
    const last = periodOfQuery(selection.query);
    if (period && (around || period.from !== last?.from || period.to !== last.to)) {
      setView(findExtent([period]));
    }
  }
  const onBrush = (range: TimeRange | undefined): void => select({ query: selection.query, range });
  const onFilter: OnFilter = (field, value, filter) =>
    show({ ...selection, query: toggleFilter(selection.query, field, value, filter) });

  function goTo({ query, range, around, focus: part, findingId }: RecordsTarget): void {
    if (query !== undefined || range || around) {
      setView(range ? findExtent([range]) : null);
      show({ query: query ?? '', range }, around);
      awaitsRecord.current = Boolean(around && !range);
      setFindingId(findingId ?? null);
    }
    if (around) setShowsDetail(true);
    if (part === 'timeline') setShowsTimeline(true);
    focus(part ? { timeline: '.lanes', query: '.query input' }[part] : '.record-table');
  }
  const latestGoTo = useRef(goTo);
  latestGoTo.current = goTo;
  useLayoutEffect(() => host.on('showRecords', (target) => latestGoTo.current(target)), []);

  // Only the record tells when its line was written.
  useLayoutEffect(() => {
    if (!result.value) return;
    const time = result.value.pages.row(result.value.start.current)?.time;
    if (awaitsRecord.current && time != null) {
      setView({ from: time - AROUND_MS, to: time + AROUND_MS });
    }
    awaitsRecord.current = false;
  }, [result.value]);

  /** The first click opens the detail pane, so the second may land on that or on another row. */
  function catchDoubleClick(event: MouseEvent): void {
    if (event.detail !== 2) clicked.current = undefined;
    if (!clicked.current) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === 'click') openLine(clicked.current);
  }

  useEffect(() => {
    const findQuery = (event: KeyboardEvent): void => {
      const isFind =
        event.ctrlKey || event.metaKey
          ? event.key === 'f' && !event.shiftKey
          : event.key === '/' && !(event.target instanceof HTMLInputElement);
      if (!isFind) return;
      event.preventDefault();
      input.current!.select();
      input.current!.focus();
    };
    document.addEventListener('keydown', findQuery);
    return () => document.removeEventListener('keydown', findQuery);
  }, []);

  const { value, error, loading } = result;
  const queryError = error instanceof QueryError && !loading ? error : undefined;
  const viewport = domain && { domain, view, onView: setView };
  const { range } = selection;
  return (
    <main class="records" ref={main} data-painted={painted?.selection.query}>
      {overview && viewport && (
        <TimelinePane
          open={showsTimeline}
          onOpen={setShowsTimeline}
          viewport={viewport}
          onZoomToBrush={range && (() => setView(findExtent([range])))}
        >
          <Timeline
            {...viewport}
            overview={overview}
            findingId={findingId}
            zone={zone}
            query={painted?.selection.query}
            brush={range}
            now={current?.time}
            onBrush={onBrush}
          />
        </TimelinePane>
      )}
      <div class={`toolbar ${loading ? 'loading' : ''}`} role="search">
        <IconButton
          icon={showsFacets ? 'layout-sidebar-left' : 'layout-sidebar-left-off'}
          label={showsFacets ? 'Hide Facets' : 'Show Facets'}
          onClick={() => setShowsFacets(!showsFacets)}
        />
        <QueryBar
          input={input}
          text={text}
          onText={setText}
          onSubmit={(query) => show({ query, range })}
          error={text === selection.query ? queryError : undefined}
          history={history ?? []}
          moment={current?.time ?? overview?.range?.from ?? null}
        />
        <Toolbar
          total={value?.pages.total}
          range={range}
          onClearRange={() => onBrush(undefined)}
          zone={zone}
          onZone={setZone}
        />
      </div>
      <div class="results">
        {showsFacets && (
          <Facets selection={painted?.selection} query={selection.query} onFilter={onFilter} />
        )}
        <div
          class="table-and-detail"
          onMouseDownCapture={catchDoubleClick}
          onClickCapture={catchDoubleClick}
        >
          <div class="table-pane">
            {value && value.pages.total > 0 ? (
              <RecordTable
                grid={grid}
                result={value}
                zone={zone}
                onCurrent={setCurrent}
                onDetail={setShowsDetail}
                onClicked={(row) => (clicked.current = row)}
              />
            ) : value ? (
              <NoRecords selection={value.selection} onShow={show} />
            ) : (
              <Notice busy={loading}>
                {loading
                  ? 'Reading the run…'
                  : queryError
                    ? 'Correct the query to see records.'
                    : error?.message}
              </Notice>
            )}
          </div>
          {showsDetail && current && !!value?.pages.total && (
            <Detail
              id={current.id}
              zone={zone}
              onFilter={onFilter}
              onRelated={(query, around) => show({ query }, around)}
              onClose={() => {
                setShowsDetail(false);
                grid.current?.focus();
              }}
            />
          )}
        </div>
      </div>
    </main>
  );
}

function NoRecords(props: { selection: Selection; onShow: (selection: Selection) => void }): VNode {
  const { query, range } = props.selection;
  if (range) {
    return (
      <Notice>
        No records match in this time range.
        <Button onClick={() => props.onShow({ query })}>Search the Whole Run</Button>
      </Notice>
    );
  }
  return (
    <Notice>
      {query.trim() ? 'No records match the query.' : 'This run holds no logs, journals or events.'}
    </Notice>
  );
}
