import type { RefObject, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { TableRow } from '../../../src/extension/workbench/protocol';
import { saveState } from '../../shared/vscode';
import { useSize } from '../hooks';
import { openLine, reportFailure } from '../host';
import type { Zone } from '../labels';
import { HeaderRow, RecordRow } from './record-row';
import { ROW_HEIGHT, ScrollMap } from './scroll';
import './table.css';
import type { Result, TablePlace } from './use-result';

const ROWS_AHEAD = 20;

interface Props {
  grid: RefObject<HTMLDivElement | null>;
  result: Result;
  zone: Zone;
  onCurrent: (row: TableRow | undefined) => void;
  onDetail: (open: boolean) => void;
  onClicked: (row: TableRow | undefined) => void;
}

/** Draws only the rows in view, and pulls their pages. */
export function RecordTable({ grid, result, zone, onCurrent, onDetail, onClicked }: Props): VNode {
  const { pages } = result;
  const scroller = useRef<HTMLDivElement>(null);
  const { height } = useSize(scroller);
  const map = new ScrollMap(pages.total, height);
  const [moved, setMoved] = useState<TablePlace & { result: Result }>();
  const [, setArrivals] = useState(0);
  const place = moved?.result === result ? moved : result.start;
  const top = map.confine(place.top);
  const current = Math.min(place.current, pages.total - 1);
  const [from, to] = map.visible(top);
  const currentRow = pages.row(current);
  /** Where the scroll bar is known to be, which tells the user's scrolling from our own. */
  const scrollTop = useRef(0);

  function moveTo(next: TablePlace): void {
    setMoved({ ...next, result });
    saveState('place', next);
  }

  useLayoutEffect(() => {
    pages
      .show(from - ROWS_AHEAD, Math.min(pages.total, to + ROWS_AHEAD))
      .then((arrived) => arrived && setArrivals((count) => count + 1), reportFailure);
  }, [pages, from, to]);

  useLayoutEffect(() => {
    const element = scroller.current!;
    const wanted = map.toScrollTop(top);
    if (Math.abs(scrollTop.current - wanted) < 1) return;
    element.scrollTop = wanted;
    scrollTop.current = element.scrollTop;
  }, [top, pages, height]);

  useLayoutEffect(() => {
    if (currentRow || current < 0) onCurrent(currentRow);
  }, [currentRow, current < 0]);

  // The detail pane can take the room where the current row was.
  useLayoutEffect(() => {
    if (current >= to - 1 && current < to + 40 && height > 0)
      moveTo({ top: map.reveal(top, current), current });
  }, [height]);

  function press({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
    if (altKey) return false;
    const isHeld = ctrlKey || metaKey;
    const next =
      isHeld && key.startsWith('Page') ? null : map.rowAfter(current < 0 ? from - 1 : current, key);
    if (next !== null) moveTo({ top: map.reveal(top, next), current: next });
    else if (currentRow && (isHeld ? key === 'Enter' : key.toLowerCase() === 'o'))
      openLine(currentRow);
    else if (key === 'Enter') {
      if (current < 0) moveTo({ top, current: from });
      onDetail(true);
    } else if (key === 'Escape') onDetail(false);
    else return false;
    return true;
  }

  return (
    <div
      class="record-table"
      ref={grid}
      role="grid"
      aria-label="Records. Enter shows details, O opens the raw line."
      aria-rowcount={pages.total + 1}
      aria-activedescendant={current >= from && current < to ? `record-${current}` : undefined}
      tabIndex={0}
      onKeyDown={(event) => press(event) && event.preventDefault()}
    >
      <HeaderRow zone={zone} />
      <div
        class="record-scroller"
        ref={scroller}
        role="rowgroup"
        tabIndex={-1}
        onFocus={() => grid.current!.focus()}
        onScroll={({ currentTarget }) => {
          if (currentTarget.scrollTop === scrollTop.current) return;
          scrollTop.current = currentTarget.scrollTop;
          moveTo({ top: map.topAt(scrollTop.current), current });
        }}
        onWheel={(event) => {
          if (!map.isScaled) return;
          event.preventDefault();
          const rows =
            event.deltaMode === event.DOM_DELTA_PIXEL ? event.deltaY / ROW_HEIGHT : event.deltaY;
          moveTo({ top: map.confine(top + rows), current });
        }}
      >
        <div style={{ height: `${map.contentHeight}px` }}>
          <div class="record-window" style={{ height: `${Math.min(height, map.contentHeight)}px` }}>
            <div style={{ marginTop: `${Math.round((from - top) * ROW_HEIGHT)}px` }}>
              {Array.from({ length: to - from }, (_, offset) => {
                const index = from + offset;
                const row = pages.row(index);
                return (
                  <RecordRow
                    key={index}
                    index={index}
                    row={row}
                    current={index === current}
                    zone={zone}
                    onClick={() => {
                      moveTo({ top, current: index });
                      onDetail(true);
                      onClicked(row);
                    }}
                  />
                );
              })}
            </div>
          </div>
        </div>
      </div>
    </div>
  );
}
