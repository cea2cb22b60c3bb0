import { LRUCache } from 'lru-cache';
import type { Selection } from '../model/run';
import type { ColumnStore } from '../store/column-store';
import type { Condition } from '../store/query/condition';
import { evaluate } from '../store/query/evaluate';
import { parseQuery } from '../store/query/parse';
import type { Matches } from '../store/query/rows';
import { widenNodes } from './node-filter';

/** A view asks for pages, facets and histograms of one selection; it is evaluated once. */
export class Selections {
  private readonly recent = new LRUCache<string, Matches[]>({ max: 16 });

  constructor(private readonly store: ColumnStore) {}

  async matches({ query, range }: Selection, signal?: AbortSignal): Promise<Matches[]> {
    const key = JSON.stringify([query, range?.from, range?.to]);
    let matches = this.recent.get(key);
    if (!matches) {
      const of: Condition[] = [await widenNodes(parseQuery(query), this.store)];
      if (range) of.push({ kind: 'time', min: range.from, max: range.to });
      matches = await evaluate(this.store, { kind: 'all', of }, signal);
      this.recent.set(key, matches);
    }
    return matches;
  }
}
