import type { TablePage, TableRow } from '../../../src/extension/workbench/protocol';

export const PAGE_SIZE = 64;
export const PAGES_KEPT = 80;

type Fetch = (offset: number, limit: number, signal: AbortSignal) => Promise<TablePage>;

/** The rows of one selection, pulled a page at a time and kept within a bound. */
export class Pages {
  total = 0;
  /** In order of last use. */
  private readonly kept = new Map<number, TableRow[]>();
  private readonly coming = new Map<number, { request: AbortController; done: Promise<void> }>();

  constructor(private readonly fetch: Fetch) {}

  row(index: number): TableRow | undefined {
    return this.kept.get(Math.floor(index / PAGE_SIZE))?.[index % PAGE_SIZE];
  }

  /** Loads these rows, and cancels requests for any others. Resolves to whether any were missing. */
  async show(from: number, to: number): Promise<boolean> {
    const first = Math.floor(Math.max(0, from) / PAGE_SIZE);
    const last = Math.max(first, Math.floor((to - 1) / PAGE_SIZE));
    this.cancel((page) => page < first || page > last);
    const missing = [];
    for (let page = first; page <= last; page++) {
      const rows = this.kept.get(page);
      if (rows) this.keep(page, rows);
      else missing.push(this.coming.get(page)?.done ?? this.load(page));
    }
    await Promise.all(missing);
    return missing.length > 0;
  }

  cancel(isStale: (page: number) => boolean = () => true): void {
    for (const [page, { request }] of this.coming) {
      if (!isStale(page)) continue;
      this.coming.delete(page);
      request.abort();
    }
  }

  private load(page: number): Promise<void> {
    const request = new AbortController();
    const done = this.fetch(page * PAGE_SIZE, PAGE_SIZE, request.signal).then(
      ({ total, rows }) => {
        this.coming.delete(page);
        this.total = total;
        this.keep(page, rows);
      },
      (error: unknown) => {
        if (request.signal.aborted) return;
        this.coming.delete(page);
        throw error;
      },
    );
    this.coming.set(page, { request, done });
    return done;
  }

  private keep(page: number, rows: TableRow[]): void {
    this.kept.delete(page);
    this.kept.set(page, rows);
    if (this.kept.size > PAGES_KEPT) this.kept.delete(this.kept.keys().next().value!);
  }
}
