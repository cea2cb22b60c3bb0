import { type EventKind, type UnitEvent, upMs } from '../../cluster/units';
import { citeEach, type Labelled } from '../../model/cite';
import type { Evidence } from '../../model/findings';
import { formatSeconds, plural } from '../../model/text';
import type { Loop } from './loop';

const FAULT_LABELS: Partial<Record<EventKind, string>> = {
  exited: 'The process ends',
  'timed-out': 'A timeout runs out',
  watchdog: 'It misses the watchdog',
  'out-of-memory': 'It runs out of memory',
};
const MOST_FAULTS = 4;

export function citeLoop(loop: Loop, lastWords: Labelled[0]): Evidence[] {
  const { example, refusals, automaticRestarts, looped, recovery, seenUntil } = loop;
  const upSec = recovery && Math.round(upMs(recovery, seenUntil) / 1000);
  const restarts = plural(automaticRestarts.length, 'automatic restart');
  const held = upSec ? `stays up for ${formatSeconds(upSec)}` : 'succeeds';
  const result = example?.end?.detail;
  return citeEach([
    [refusals[0]?.record, 'The start limit refuses a start'],
    [lastWords, 'What the service said before it ended'],
    ...(example?.faults ?? []).slice(0, MOST_FAULTS).map(labelFault),
    [example?.end?.record, result ? `That start ends as ${result}` : 'That start ends'],
    [looped[0]?.start.record, 'The first start of the loop'],
    [automaticRestarts.at(-1)?.record, `The last of ${restarts}`],
    [refusals.at(-1)?.record, `The last of ${plural(refusals.length, 'refusal')}`],
    [recovery?.start.record, `This start ${held}`],
  ]);
}

function labelFault({ kind, detail, record }: UnitEvent): Labelled {
  const status = /\bstatus=(\S+)/.exec(detail)?.[1];
  const label =
    FAULT_LABELS[kind] ?? `It sits out the ${detail} timeout, which lengthens the cycle`;
  return [record, status ? `The process ends with status ${status}` : label];
}
