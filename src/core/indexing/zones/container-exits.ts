import { readLineBlocks } from '../../artifacts';
import { groupBy } from '../../model/collections';
import { Flag, type FullRecord, type Instant } from '../../model/records';
import type { ColumnStore } from '../../store/column-store';
import type { Alignment } from '../../store/layout';
import { tally, zoneBetween } from './votes';

const KUBELET_PHRASES = ['ContainerDied', 'RemoveContainer'];
const DESCRIBED = 'Container ID:';
export const EXIT_PHRASES = [...KUBELET_PHRASES, DESCRIBED];

const MOST_LINES = 2000;
const MOST_STATUS_BYTES = 16 << 20;
const DESCRIBED_LINES = 60;
/** The kubelet looks at its containers once a second, and a status has whole seconds. */
const SLACK_MS = 3000;
const CONTAINER_ID = /\b[\da-f]{64}\b/;
const POD = /pod="?[\w-]+\/([\w.-]+)/;
const ID_OR_END =
  /:\/\/([\da-f]{64})\b|(?:finishedAt"?: ?"?|Finished: +)(\d{4}-[\d:T-]{14}Z|\w{3}, [\w :]{20} [+-]\d{4})/g;

/** A container's end, by its id or its pod's name, on a clock whose zone is known. */
interface Exit {
  key: string;
  time: Instant;
  witness: string;
}

/** Aligns a kubelet's log by the ends of containers that a status or the container's log dates. */
export async function alignByExits(
  store: ColumnStore,
  isWanted: (file: string) => boolean,
): Promise<Alignment[]> {
  const noticed = await store.selectInFileOrder({
    source: ['journal', 'log'],
    phrases: KUBELET_PHRASES,
    file: isWanted,
    anyFlag: Flag.noZone,
  });
  if (noticed.length === 0) return [];
  const exits = groupBy([...exitsInLogs(store), ...(await exitsInStatuses(store))], (e) => e.key);
  const alignments: Alignment[] = [];
  for (const [file, ids] of groupBy(noticed, (id) => store.findSegment(id).file)) {
    const lines = exits.size > 0 ? await store.read(ids.slice(-MOST_LINES)) : [];
    const zone = zoneShown(lines, exits);
    if (zone) alignments.push({ file, ...zone, isRelative: false });
  }
  return alignments;
}

/** An id names one exit, so it is enough. A looping pod has many, and one may fit by chance. */
function zoneShown(
  lines: readonly FullRecord[],
  exits: ReadonlyMap<string, Exit[]>,
): Pick<Alignment, 'minutes' | 'witness'> | undefined {
  const votes = new Map<string, Exit & { minutes: number }>();
  for (const { text, time } of lines) {
    for (const key of [CONTAINER_ID.exec(text)?.[0], POD.exec(text)?.[1]]) {
      for (const exit of exits.get(key ?? '') ?? []) {
        const minutes = zoneBetween(time ?? NaN, exit.time, SLACK_MS);
        if (minutes !== null) votes.set(`${key} ${exit.time} ${minutes}`, { ...exit, minutes });
      }
    }
  }
  const byId = [...votes.values()].filter(({ key }) => CONTAINER_ID.test(key));
  const [best = [], next = []] = tally(byId.length > 0 ? byId : [...votes.values()]);
  const isClear = best.length >= (byId.length > 0 ? 1 : 2) && best.length > 2 * next.length;
  return isClear ? { minutes: best[0]!.minutes, witness: best[0]!.witness } : undefined;
}

/** A runtime stamps each line of a container in UTC, and a crash is the last. */
function exitsInLogs(store: ColumnStore): Exit[] {
  return store.allSegments.flatMap((segment) => {
    const { source, file, range, layout } = segment;
    const key = source === 'log' && segment.sharedValue('pod');
    const isZoned = layout.clocks.every(([flags]) => !(flags & Flag.noZone));
    return key && range && isZoned ? { key, time: range.to, witness: file } : [];
  });
}

async function exitsInStatuses(store: ColumnStore): Promise<Exit[]> {
  const exits: Exit[][] = [];
  for (const id of await store.selectInFileOrder({
    source: 'log',
    phrases: [DESCRIBED],
    limit: MOST_LINES,
  })) {
    const { file, line } = store.row(id);
    const lines = await store.readLines(file, line, line + DESCRIBED_LINES);
    exits.push(exitsIn(lines.map(({ text }) => text).join('\n'), file));
  }
  let room = MOST_STATUS_BYTES;
  for (const { path, format, duplicateOf } of store.files) {
    if (format !== 'objects' || duplicateOf !== null) continue;
    const blocks = readLineBlocks(store.file(path)!.layout.artifact, {
      onProblem: () => undefined,
    });
    for await (const { bytes } of blocks) {
      if ((room -= bytes.length) < 0) return exits.flat();
      if (bytes.includes('finishedAt')) exits.push(exitsIn(bytes.toString('latin1'), path));
    }
  }
  return exits.flat();
}

/** In JSON, YAML and `kubectl describe` alike, a container's id comes before its end. */
function exitsIn(text: string, witness: string): Exit[] {
  const exits: Exit[] = [];
  let key: string | undefined;
  for (const [, id, end] of text.matchAll(ID_OR_END)) {
    key = id ?? key;
    if (key && end) exits.push({ key, time: Date.parse(end), witness });
  }
  return exits;
}
