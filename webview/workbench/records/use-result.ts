import { useLayoutEffect, useState } from 'preact/hooks';
import type { Position } from '../../../src/core/model/records';
import type { Selection } from '../../../src/core/model/run';
import { useRequest, type Loaded } from '../../shared/use-request';
import { savedState, saveState } from '../../shared/vscode';
import { act, host } from '../host';
import { Pages } from './pages';

/** The first row in view and the current row, which is -1 until one is chosen. */
export interface TablePlace {
  top: number;
  current: number;
}

export interface Result {
  selection: Selection;
  pages: Pages;
  start: TablePlace;
  askedAt: number;
}

const ROWS_ABOVE_TARGET = 4;
const FIRST_ROWS = 40;

/** Runs selections. `painted` is the result once its rows are on screen: slower views wait for it. */
export function useResult(revision: number): {
  selection: Selection;
  select: (selection: Selection, around?: Position) => void;
  result: Loaded<Result>;
  painted: Result | undefined;
} {
  const [wanted, setWanted] = useState<{
    selection: Selection;
    around?: Position;
    askedAt: number;
  }>(() => ({ selection: savedState('selection', { query: '' }), askedAt: performance.now() }));
  const [painted, setPainted] = useState<Result>();

  const result = useRequest(
    async (signal): Promise<Result> => {
      const { selection, around, askedAt } = wanted;
      const pages = new Pages((offset, limit, request) =>
        host.request('rows', { ...selection, offset, limit }, request),
      );
      signal.addEventListener('abort', () => pages.cancel());
      let start = savedState<TablePlace | null>('place', null);
      if (!start) {
        const current =
          around && (await host.request('locate', { ...selection, position: around }, signal));
        start = { top: Math.max(0, (current ?? 0) - ROWS_ABOVE_TARGET), current: current ?? -1 };
      }
      await pages.show(start.top, start.top + FIRST_ROWS);
      return { selection, pages, start, askedAt };
    },
    [wanted, revision],
  );

  // Told at once, also of a query that fails: an export must not take the one before it.
  useLayoutEffect(() => act('select', wanted.selection), [wanted]);

  const { value } = result;
  useLayoutEffect(() => {
    if (!value) return;
    // A task queued from an animation frame runs once that frame is painted.
    const frame = requestAnimationFrame(() =>
      setTimeout(() => {
        performance.clearMeasures('query-to-paint');
        performance.measure('query-to-paint', { start: value.askedAt, detail: value.selection });
        setPainted(value);
      }),
    );
    return () => cancelAnimationFrame(frame);
  }, [value]);

  return {
    selection: wanted.selection,
    select(selection, around) {
      setWanted({ selection, around, askedAt: performance.now() });
      saveState('selection', selection);
      saveState('place', null);
    },
    result,
    painted: painted === value && !result.loading ? painted : undefined,
  };
}
