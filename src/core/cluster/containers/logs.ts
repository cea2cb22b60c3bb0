import { groupBy, memoize } from '../../model/collections';
import type { FullRecord, RecordId } from '../../model/records';
import type { Store } from '../../store/store';
import type { ClusterObject } from '../cluster';
import { oncePerRun, type OpenRun } from '../once';
import { mayBePod } from './node-lines';

/** The end of one of a container's logs. */
export interface LogTail {
  /** Never empty, and without stack dumps. */
  records: FullRecord[];
  /** The restart count during that run, where the file is named after it. */
  run: number | null;
  /** It was asked for as the log of a container that had exited. */
  previous: boolean;
  /** It was printed into another log, whose clock its lines may bear. */
  quoted: boolean;
}

const TAIL_RECORDS = 40;
const PAGE = 500;
const STACK_LINE =
  /^(?:\s*$|goroutine \d+ |created by |\t|\s+at |\[signal |exit status \d|\s*\.\.\. ?\d* ?(?:more|frames)|[\w./*()[\]{}%@-]{1,400}\([^()\n]{0,400}\)(?:$|\n\t))/;
const NODE_LAYOUT = /_([\da-f-]{8,})\/[^/]+\/(\d+)\.log[^/]*$/;
const NOT_A_LOG = /(?:describe|event|status)[^/]*$|\.(?:ya?ml|json)$/;
const LOGS_COMMAND = /^.{0,60}?\b(?:kubectl|oc)\b.{0,200}? logs /;
const DUMP_SECTION = /^==== START logs for container (\S+) of pod /;
const CONTAINER_FLAG = / (?:-c|--container)[ =](\S+)/;
const END_OF_QUOTE =
  /^(?:\++ |\$ |##\[|==== (?:END|START) logs|NAME(?:SPACE)? {2}|Name: {2}|Error from server|make(?:\[\d+\])?: \*{3} |ERROR: Job failed)/;

/** A container's logs in their own files, then those printed beside its pod. */
export async function logTails(
  pod: ClusterObject,
  container: string | null,
  openRun: OpenRun,
): Promise<LogTail[]> {
  const { store } = openRun;
  const isOther = (name: string | undefined): boolean =>
    !!name && !!container && name !== container;
  const tails: LogTail[] = [];
  const files = logFiles({ store });
  const unnamed = files.get(undefined)?.filter(({ file }) => file.includes(pod.name));
  for (const { file, parts, last } of [...(files.get(pod.name) ?? []), ...(unnamed ?? [])]) {
    const [, uid, run] = NODE_LAYOUT.exec(file) ?? [];
    const place = { namespace: last.namespace, uid, file };
    if (isOther(last.container) || !mayBePod(pod, place, openRun)) continue;
    const records = await readTail(parts[0]!.firstId, last.id, file, store);
    const previous = /previous[^/]*$/.test(file);
    tails.push({ records, run: run ? Number(run) : null, previous, quoted: false });
  }
  for (const file of new Set((await pod.snapshots()).map((snapshot) => snapshot.file))) {
    for (const { line, message } of await quoteOpenings({ store })(file)) {
      const named = (DUMP_SECTION.exec(message) ?? CONTAINER_FLAG.exec(message))?.[1];
      if (isOther(named) || !message.split(/[ /]/).includes(pod.name)) continue;
      const previous = / (?:--previous|-p)\b/.test(message);
      const records = await readQuote(file, line, store);
      tails.push({ records, run: null, previous, quoted: true });
    }
  }
  return tails.filter(({ records }) => records.length > 0);
}

const logFiles = oncePerRun(({ store }: { store: Store }) => {
  const files = Array.from(
    groupBy(store.segments({ source: 'log' }), ({ file }) => file),
    ([file, parts]) => {
      const { firstId, count } = parts.at(-1)!;
      return { file, parts, last: store.row(firstId + count - 1) };
    },
  );
  return groupBy(
    files.filter(({ file, last }) => last.pod ?? !NOT_A_LOG.test(file)),
    ({ last }) => last.pod,
  );
});

function isSpoken({ message }: FullRecord): boolean {
  return !STACK_LINE.test(message);
}

/** A dump of all goroutines may put thousands of lines after the fatal one. */
async function readTail(
  first: RecordId,
  last: RecordId,
  file: string,
  store: Store,
): Promise<FullRecord[]> {
  let tail: FullRecord[] = [];
  let size = TAIL_RECORDS;
  for (let end = last + 1; end > first && tail.length < TAIL_RECORDS; end -= size, size = PAGE) {
    const start = Math.max(first, end - size);
    const page = await store.read(Array.from({ length: end - start }, (_, i) => start + i));
    tail = [...page.filter((record) => record.file === file && isSpoken(record)), ...tail];
  }
  return tail.slice(-TAIL_RECORDS);
}

/** `kubectl logs` commands, and the sections of `kubectl cluster-info dump`. */
const quoteOpenings = oncePerRun(({ store }: { store: Store }) =>
  memoize(async (file: string) => {
    const all = await store.find({ source: 'log', file, phrases: [' logs '] });
    return all.filter(({ message }) => DUMP_SECTION.test(message) || LOGS_COMMAND.test(message));
  }),
);

async function readQuote(file: string, opening: number, store: Store): Promise<FullRecord[]> {
  let tail: FullRecord[] = [];
  for (let from = opening + 1; ; from += PAGE) {
    const page = await store.readLines(file, from, from + PAGE - 1);
    const end = page.findIndex(({ message }) => END_OF_QUOTE.test(message));
    const spoken = page.slice(0, end < 0 ? undefined : end).filter(isSpoken);
    tail = [...tail, ...spoken].slice(-TAIL_RECORDS);
    if (end >= 0 || page.length === 0) return tail;
  }
}
