import { sum } from '../model/collections';
import type { Cluster, Digest } from '../model/digest';
import type { FullRecord, RecordId } from '../model/records';
import { maskSecrets } from '../model/secrets';
import { messageTemplate } from '../model/template';
import { shorten } from '../model/text';
import type { ColumnStore } from '../store/column-store';
import { countBy } from '../store/query/aggregate';
import { evaluate } from '../store/query/evaluate';
import { parseQuery } from '../store/query/parse';
import { allRows, listRows, type Matches } from '../store/query/rows';

const LEVELS = [null, 'info', 'warning', 'error', 'fatal'];
/** Many programs log with no level, and many errors are logged as information. */
const COMPLAINTS = `(source:log OR source:journal) (level:warning OR level:error OR level:fatal OR -level:debug (
  error OR fail OR fatal OR panic OR denied OR refused OR "timed out" OR timeout OR exceeded OR
  unable OR cannot OR "could not" OR invalid OR "not found" OR "no such" OR "no space" OR killed OR
  "out of memory" OR segfault OR exception OR forbidden OR unauthorized OR unreachable OR corrupt))`;
const MAX_RECORDS = 400_000;
const MAX_TEMPLATES = 50_000;
const BATCH = 5000;

/** Clusters a run's complaints by template. */
export async function clusterComplaints(
  store: ColumnStore,
  signal?: AbortSignal,
): Promise<Omit<Digest, 'latency'>> {
  const everything = store.allSegments.map((segment) => ({ segment, rows: allRows(segment) }));
  const nodes = new Set(countBy(everything, 'node').groups.map(({ value }) => value));
  const withoutNodes = (text: string): string =>
    text.replace(/[\w.-]+/g, (word) => (nodes.has(word) ? '<node>' : word));
  let thinned = false;

  async function cluster(
    query: string,
    readText: (record: FullRecord) => string,
  ): Promise<Cluster[]> {
    const clusters = new Map<string, Cluster>();
    const matches = await evaluate(store, parseQuery(query), signal);
    const ids = thinFairly(matches);
    thinned ||= ids.length < sum(matches.map(({ rows }) => rows.count));
    for (let at = 0; at < ids.length; at += BATCH) {
      signal?.throwIfAborted();
      for (const record of await store.read(ids.slice(at, at + BATCH))) {
        const message = maskSecrets(readText(record).slice(0, 2000));
        const template = messageTemplate(withoutNodes(message));
        if (clusters.size < MAX_TEMPLATES || clusters.has(template)) {
          tally(clusters, template, message, record);
        } else thinned = true;
      }
    }
    return [...clusters.values()];
  }

  const messages = await cluster(COMPLAINTS, ({ message }) => message);
  const events = await cluster('source:event level:warning', ({ reason, message }) =>
    [reason, message].filter(Boolean).join(': '),
  );
  return { messages, events, thinned };
}

function tally(
  clusters: Map<string, Cluster>,
  template: string,
  message: string,
  { file, line, time, level }: FullRecord,
): void {
  const first = (): Cluster['first'] => ({ file, line, time, message: shorten(message, 400) });
  const cluster = clusters.get(template);
  if (!cluster) {
    clusters.set(template, { template, level: level ?? null, count: 1, first: first() });
    return;
  }
  cluster.count++;
  if ((time ?? Infinity) < (cluster.first.time ?? Infinity)) cluster.first = first();
  if (level && LEVELS.indexOf(level) > LEVELS.indexOf(cluster.level)) cluster.level = level;
}

/** Quiet files are read whole and come first; only the noisiest are thinned, evenly. */
function thinFairly(matches: readonly Matches[]): RecordId[] {
  const ids: RecordId[] = [];
  const quietFirst = matches.toSorted((a, b) => a.rows.count - b.rows.count);
  quietFirst.forEach(({ segment, rows }, index) => {
    const share = Math.ceil((MAX_RECORDS - ids.length) / (quietFirst.length - index));
    const count = Math.min(rows.count, share);
    const list = listRows(rows);
    for (let i = 0; i < count; i++) {
      ids.push(segment.firstId + list[Math.floor((i * rows.count) / count)]!);
    }
  });
  return ids;
}
