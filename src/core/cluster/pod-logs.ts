import { groupBy } from '../model/collections';
import { Flag, type RecordId } from '../model/records';
import type { Subject } from '../model/subjects';
import type { Store } from '../store/store';
import type { ClusterObjects } from './cluster';

/** One container's lines in one file. */
export interface LogPart {
  file: string;
  container: string | null;
  ids: RecordId[];
}

/** On a node: `<restarts>.log`, and `<restarts>.log.<when rotated>` before it. */
const NUMBERED = /(?:^|\/)(\d+)\.log(?:\.([\d-]+))?[^/]*$/;
const POD_UID = /_([0-9a-f-]{36})\/[^/]+\/[^/]+$/;

/** A pod's log, container by container, in the order written. A line collected twice is given once. */
export async function findPodLog(
  pod: Subject,
  store: Store,
  cluster: ClusterObjects,
): Promise<LogPart[]> {
  const ids = await store.selectInFileOrder({
    source: 'log',
    pod: pod.name,
    namespace: (namespace) => !namespace || !pod.namespace || namespace === pod.namespace,
    file: (file) =>
      (!pod.cluster || [pod.cluster, ''].includes(cluster.clusterOfFile(file))) &&
      (!pod.uid || (POD_UID.exec(file)?.[1] ?? pod.uid) === pod.uid),
  });
  const rows = ids.map((id) => store.row(id));
  return [...groupBy(rows, ({ container }) => container ?? null)].flatMap(([container, own]) => {
    const files = [...groupBy(own, ({ file }) => file).values()];
    const starts = files.map((lines) => lines.find(({ time }) => time !== null)?.time);
    const isDated = starts.every((time) => time !== undefined);
    const ordered = files
      .map((lines, at) => ({
        lines,
        start: isDated ? starts[at]! : 0,
        name: sortName(lines[0]!.file),
      }))
      .sort((a, b) => a.start - b.start || (a.name < b.name ? -1 : 1));
    const earlier = new Set<number | null>();
    return ordered.flatMap(({ lines }): LogPart[] => {
      // A copy repeats the stamps of the original to the microsecond.
      const isCopy = ({ time }: (typeof lines)[0]): boolean =>
        time !== null && time % 1000 !== 0 && earlier.has(time);
      const fresh = lines.filter((line) => !isCopy(line));
      for (const { time, flags } of lines) if (!(flags & Flag.borrowedTime)) earlier.add(time);
      return fresh.length > 0
        ? [{ file: lines[0]!.file, container, ids: fresh.map(({ id }) => id) }]
        : [];
    });
  });
}

function sortName(file: string): string {
  const [, restarts, rotated = '~'] = NUMBERED.exec(file) ?? [];
  if (restarts) return `${restarts.padStart(8, '0')} ${rotated}`;
  return `${/previous[^/]*$/.test(file) ? 0 : file.includes('/rotated/') ? 1 : 2} ${file}`;
}
