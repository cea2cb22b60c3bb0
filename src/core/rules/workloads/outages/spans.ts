import type { TimelineSpan } from '../../../model/charts';
import { wholeSeconds } from '../records';
import type { Outage } from './find';

export function outageSpan(outage: Outage): TimelineSpan {
  const { kind, from, to, server, downtime, complaints } = outage;
  const { file, line } = downtime?.down ?? complaints[0]!.record;
  const labels = {
    restart: to === null ? 'Stopped' : `Down ${wholeSeconds(to - from)}`,
    refused: 'Connections refused',
    certificate: `Certificate ${complaints[0]?.problem}`,
  };
  const lanes = {
    restart: `API server ${server?.node ?? ''}`.trim(),
    refused: 'API clients',
    certificate: 'API certificate',
  };
  return {
    group: 'outages',
    lane: lanes[kind],
    label: labels[kind],
    from,
    to: to === from ? null : to,
    tone: kind === 'restart' && complaints.length > 0 ? 'bad' : 'warning',
    estimated: downtime?.estimated ?? true,
    at: { file, line },
  };
}
