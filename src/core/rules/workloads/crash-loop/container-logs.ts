import { groupBy } from '../../../model/collections';
import type { FullRecord } from '../../../model/records';
import type { Store } from '../../../store/store';
import type { Loop } from './loop';
import type { Sighting } from './sightings/sighting';

/** The end of one of a container's logs. */
export interface LogTail {
  records: FullRecord[];
  /** It was asked for as the log of a container that had exited. */
  previous: boolean;
  /** It was printed into another log, whose clock its lines may bear. */
  quoted: boolean;
}

const TAIL_RECORDS = 40;
const MAX_LOGS = 24;
const MAX_QUOTED_LINES = 5000;
const LOGS_COMMAND = /^.{0,60}?\b(?:kubectl|oc)\b.{0,200}? logs /;
const DUMP_SECTION = /^==== START logs for container (\S+) of pod /;
const CONTAINER_FLAG = / (?:-c|--container)[ =](\S+)/;
const END_OF_QUOTE =
  /^(?:\++ |\$ |##\[|==== (?:END|START) logs|NAME(?:SPACE)? {2}|Name: {2}|Error from server)/;

export async function containerLogs(
  loop: Loop,
  sightings: Sighting[],
  store: Store,
): Promise<LogTail[]> {
  const own = await ownLogs(loop, store);
  const printedIn = sightings.filter(({ kind }) => kind === 'status').map((s) => s.evidence.file);
  return [...own, ...(await quotedLogs(loop, [...new Set(printedIn)], store))];
}

async function ownLogs(loop: Loop, store: Store): Promise<LogTail[]> {
  const { namespace, pod, container, status, lastSeen } = loop;
  // The log of a start that lasted tells of no exit.
  const since = status?.state === 'running' && status.ready ? status.runningSince : null;
  const upSince = since && (lastSeen ?? 0) < since ? since : Infinity;
  const fits = (value: string | undefined, wanted: string | null): boolean =>
    !value || wanted === null || value === wanted;
  const segments = store.segments({ source: 'log', file: (path) => path.includes(pod) });
  const tails: LogTail[] = [];
  for (const [file, parts] of groupBy(segments, (segment) => segment.file)) {
    const { firstId, count } = parts.at(-1)!;
    const row = store.row(firstId + count - 1);
    const isOurs = row.pod
      ? row.pod === pod
      : !/describe|event|status/.test(file.slice(file.lastIndexOf('/')));
    if (!isOurs || !fits(row.namespace, namespace) || !fits(row.container, container)) continue;
    if ((parts[0]!.range?.from ?? 0) >= upSince) continue;
    const length = Math.min(count, TAIL_RECORDS);
    const records = await store.read(
      Array.from({ length }, (_, i) => firstId + count - length + i),
    );
    tails.push({ records, previous: /previous[^/]*$/.test(file), quoted: false });
    if (tails.length === MAX_LOGS) break;
  }
  return tails;
}

/** After `kubectl logs POD` in a build log, or in a section of `kubectl cluster-info dump`. */
async function quotedLogs(
  { pod, container }: Loop,
  files: string[],
  store: Store,
): Promise<LogTail[]> {
  if (store.segments({ source: 'log', file: files }).length === 0) return [];
  const mentions = await store.find({
    source: 'log',
    file: files,
    phrases: [` ${pod}`, `/${pod}`],
  });
  const openings = mentions.filter(({ message }) => {
    const section = DUMP_SECTION.exec(message);
    const named = (section ?? CONTAINER_FLAG.exec(message))?.[1];
    return (section ?? LOGS_COMMAND.test(message)) && (!named || !container || named === container);
  });
  const tails: LogTail[] = [];
  for (const { file, line, message } of openings.slice(-MAX_LOGS)) {
    const records = await store.readLines(file, line + 1, line + MAX_QUOTED_LINES);
    const end = records.findIndex((record) => END_OF_QUOTE.test(record.message));
    const quoted = (end < 0 ? records : records.slice(0, end)).slice(-TAIL_RECORDS);
    const previous = / (?:--previous|-p)\b/.test(message);
    if (quoted.length > 0) tails.push({ records: quoted, previous, quoted: true });
  }
  return tails;
}
