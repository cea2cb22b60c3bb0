import { restartTime } from '../../cluster/containers';
import { workloadName } from '../../cluster/identity/generated-names';
import type { Span } from '../../model/charts';
import { pointAt } from '../../model/cite';
import type { Fault } from '../../model/faults';
import { formatSeconds } from '../../model/text';
import { formatClock } from '../../model/time';
import { laneChart, table } from '../shared/page';
import type { Loop } from './loops';
import { CAUSES, formatExitTime } from './wording';

const MAX_EXITS = 40;

export function drawLoop({ pod, name, exits }: Loop): Pick<Fault, 'sections' | 'chart' | 'spans'> {
  const spans: Span[] = [];
  const rows = exits.slice(-MAX_EXITS).map((exit) => {
    const { time, backOffSec, backOffComputed, estimated } = exit;
    const at = pointAt(exit.signs?.[0] ?? exit.evidence);
    const cause = exit.cause && CAUSES[exit.cause].name;
    const restart = backOffSec ? restartTime(exit) : null;
    const length = backOffSec ? formatSeconds(backOffSec) : backOffSec === 0 ? 'none' : 'unknown';
    const isComputed = !!backOffSec && backOffComputed;
    const label = `${backOffSec ? `${length} back-off` : 'Exit'}${cause ? ` (${cause})` : ''}`;
    const span = { label, to: restart, estimated: estimated || isComputed, at };
    if (time !== null) spans.push({ ...span, from: time, tone: 'bad' });
    const backOff = `${length}${isComputed ? ' (computed)' : ''}`;
    const next = restart === null ? '' : formatClock(restart);
    return { cells: [formatExitTime(exit), cause ?? 'unknown', backOff, next], at };
  });
  const workload = workloadName(pod);
  const lane = name && name !== workload ? `${pod.name} ${name}` : pod.name;
  const columns = ['Exit', 'Cause', 'Back-off', 'Earliest restart'];
  const note = exits.length > MAX_EXITS ? `The last ${MAX_EXITS} of ${exits.length}.` : undefined;
  const label = note ? `${workload} (last ${MAX_EXITS} of ${exits.length})` : workload;
  return {
    sections: table('Exits on record', columns, rows, { note }),
    chart: laneChart('Back-offs', [{ label, spans }]),
    spans: spans.map((span) => ({ ...span, group: 'back-offs', lane })),
  };
}
