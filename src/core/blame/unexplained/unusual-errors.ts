import { groupBy, pickEvenly } from '../../model/collections';
import type { FullRecord, TimeRange } from '../../model/records';
import { messageTemplate } from '../../model/template';
import type { Filter, Store } from '../../store/store';

export interface UnusualError {
  first: FullRecord;
  /** How often it was read inside the span. */
  count: number;
}

export interface Errors {
  unusual: UnusualError[];
  /** There were too many to read them all. */
  sampled: boolean;
}

const FILTERS: Filter[] = [
  { source: ['log', 'journal'], level: ['error', 'fatal'] },
  { source: 'event', level: 'warning' },
];
const BASELINE_LINES = 4000;
const SPAN_LINES = 300;
/** A message is unusual if at least this share of its occurrences fall in the span. */
const CONCENTRATION = 0.8;

interface Line {
  record: FullRecord;
  template: string;
}

/** Compares the errors of a span with those of the whole run, of which it reads a bounded sample. */
export class ErrorBaseline {
  private constructor(
    private readonly store: Store,
    private readonly byTemplate: Map<string, Line[]>,
    /** How many of the run's errors each line of the sample stands for. */
    private readonly weight: number,
  ) {}

  static async of(store: Store): Promise<ErrorBaseline> {
    const { lines, weight } = await readErrors(store, {}, BASELINE_LINES);
    return new ErrorBaseline(
      store,
      groupBy(lines, ({ template }) => template),
      weight,
    );
  }

  async during({ from, to }: TimeRange): Promise<Errors> {
    const isInside = ({ record: { time } }: Line): boolean =>
      time !== null && time >= from && time <= to;
    const { lines, weight } =
      this.weight === 1
        ? { lines: [...this.byTemplate.values()].flat().filter(isInside), weight: 1 }
        : await readErrors(this.store, { from, to }, SPAN_LINES);
    const unusual: UnusualError[] = [];
    for (const [template, inside] of groupBy(lines, (line) => line.template)) {
      const everywhere = this.byTemplate.get(template) ?? [];
      const outside = everywhere.filter((line) => line.record.time !== null && !isInside(line));
      const share =
        (inside.length * weight) / (inside.length * weight + outside.length * this.weight);
      if (share >= CONCENTRATION) unusual.push({ first: inside[0]!.record, count: inside.length });
    }
    const gravity = ({ first }: UnusualError): number => Number(first.level === 'fatal');
    // The first thing to go wrong is the likeliest cause of the rest.
    unusual.sort((a, b) => gravity(b) - gravity(a) || (a.first.time ?? 0) - (b.first.time ?? 0));
    return { unusual, sampled: this.weight > 1 };
  }
}

async function readErrors(
  store: Store,
  span: Filter,
  limit: number,
): Promise<{ lines: Line[]; weight: number }> {
  const ids = (
    await Promise.all(FILTERS.map((filter) => store.select({ ...filter, ...span })))
  ).flat();
  const records = await store.read(pickEvenly(ids, limit));
  const lines = new Map<string, Line>();
  for (const record of records) {
    // One line can reach the run twice, in a journal and in a program's own file.
    const key = `${Math.floor((record.time ?? 0) / 1000)} ${record.message}`;
    if (!lines.has(key)) lines.set(key, { record, template: messageTemplate(record.message) });
  }
  return { lines: [...lines.values()], weight: Math.max(1, ids.length / limit) };
}
