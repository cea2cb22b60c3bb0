import { uniqueBy } from '../../model/collections';
import type { Evidence } from '../../model/findings';
import type { FullRecord } from '../../model/records';
import { formatSeconds, plural } from '../../model/text';
import type { Store } from '../../store/store';
import { cite } from '../unported';
import type { EventKind, UnitEvent } from './events';
import type { Life } from './lives';
import { upMs, type Loop } from './loop';
import { MANAGER } from './tracks';

const FAULT_LABELS: Partial<Record<EventKind, string>> = {
  exited: 'The process ends',
  'timed-out': 'A timeout runs out',
  watchdog: 'It misses the watchdog',
  'out-of-memory': 'It runs out of memory',
};
const LINES_SEARCHED = 200;
const MOST_FAULTS = 4;

export async function evidenceOf(store: Store, loop: Loop): Promise<Evidence[]> {
  const { example, refusals, automaticRestarts, looped, recovery } = loop;
  const words = example && (await lastWords(store, loop.unit, example));
  const of = (event: UnitEvent | null | undefined, label: string): Evidence[] =>
    event ? [cite(event.record, label)] : [];
  const upSec = recovery && Math.round(upMs(recovery, loop.seenUntil) / 1000);
  const evidence = [
    ...of(refusals[0], 'The start limit refuses a start'),
    ...(example?.faults ?? []).slice(0, MOST_FAULTS).flatMap((fault) => of(fault, labelOf(fault))),
    ...(words ? [cite(words, 'What the service said before it ended')] : []),
    ...of(
      example?.end,
      example?.end?.detail ? `That start ends as ${example.end.detail}` : 'That start ends',
    ),
    ...of(looped[0]?.start, 'The first start of the loop'),
    ...of(
      automaticRestarts.at(-1),
      `The last of ${plural(automaticRestarts.length, 'automatic restart')}`,
    ),
    ...of(refusals.at(-1), `The last of ${plural(refusals.length, 'refusal')}`),
    ...of(
      recovery?.start,
      upSec ? `This start stays up for ${formatSeconds(upSec)}` : 'This start succeeds',
    ),
  ];
  return uniqueBy(evidence, ({ file, line }) => `${file}:${line}`);
}

function labelOf({ kind, record: { message } }: UnitEvent): string {
  const state = /State '([\w-]+)' timed out/.exec(message)?.[1];
  const status = /\bstatus=(\S+)/.exec(message)?.[1];
  if (kind === 'exited' && status) return `The process ends with status ${status}`;
  return (
    FAULT_LABELS[kind] ?? `It sits out the ${state ?? 'stop'} timeout, which lengthens the cycle`
  );
}

/** A text journal names programs, not units, so in a shared one only a namesake is the service. */
async function lastWords(store: Store, unit: string, life: Life): Promise<FullRecord | undefined> {
  const { file, line } = (life.faults[0] ?? life.end ?? life.start).record;
  const from = Math.max(life.start.record.line, line - LINES_SEARCHED);
  const own = (await store.readLines(file, from, line)).filter(
    (record) =>
      record.program !== MANAGER &&
      (record.unit === unit || `${record.program?.replace(/\.sh$/, '')}.service` === unit),
  );
  return own.findLast(({ level }) => level === 'error' || level === 'fatal') ?? own.at(-1);
}
