import { restartTime } from '../../cluster/containers';
import { workloadName } from '../../cluster/identity/generated-names';
import type { Span } from '../../model/charts';
import { pointAt } from '../../model/cite';
import type { Fault } from '../../model/faults';
import { formatSeconds } from '../../model/text';
import { formatClock } from '../../model/time';
import type { Loop } from './loops';
import { CAUSES, formatExitTime } from './wording';

const MAX_EXITS = 40;

export function drawLoop({ pod, name, exits }: Loop): Pick<Fault, 'sections' | 'chart' | 'spans'> {
  const spans: Span[] = [];
  const rows = exits.slice(-MAX_EXITS).map((exit) => {
    const { time, why, backOffSec, backOffComputed, estimated } = exit;
    const at = pointAt(why?.evidence[0] ?? exit.evidence);
    const cause = why && CAUSES[why.cause].name;
    const restart = backOffSec ? restartTime(exit) : null;
    const length = backOffSec ? formatSeconds(backOffSec) : backOffSec === 0 ? 'none' : 'unknown';
    const isComputed = !!backOffSec && backOffComputed;
    const label = `${backOffSec ? `${length} back-off` : 'Exit'}${cause ? ` (${cause})` : ''}`;
    if (time !== null) {
      spans.push({
        label,
        from: time,
        to: restart,
        tone: 'bad',
        estimated: estimated || isComputed,
        at,
      });
    }
    const backOff = `${length}${isComputed ? ' (computed)' : ''}`;
    const next = restart === null ? '' : formatClock(restart);
    return { cells: [formatExitTime(exit), cause ?? 'unknown', backOff, next], at };
  });
  const workload = workloadName(pod);
  const lane = name && name !== workload ? `${pod.name} ${name}` : pod.name;
  const columns = ['Exit', 'Cause', 'Back-off', 'Earliest restart'];
  const note = exits.length > MAX_EXITS ? `The last ${MAX_EXITS} of ${exits.length}.` : undefined;
  const lanes = [
    { label: note ? `${workload} (last ${MAX_EXITS} of ${exits.length})` : workload, spans },
  ];
  return {
    sections: rows.length > 0 ? [{ title: 'Exits on record', columns, rows, note }] : [],
    chart: spans.length > 0 ? { kind: 'lanes', title: 'Back-offs', lanes, bands: [] } : undefined,
    spans: spans.map((span) => ({ ...span, group: 'back-offs', lane })),
  };
}
