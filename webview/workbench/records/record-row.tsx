import type { VNode } from 'preact';
import { Flag } from '../../../src/core/model/records';
import { formatSeconds } from '../../../src/core/model/text';
import type { TableRow } from '../../../src/extension/workbench/protocol';
import { Icon, TONES } from '../../shared/icon';
import { dateAndClock, type Zone } from '../labels';
import { recordOrigin, SOURCE_ICONS, describeStatus } from './cells';

export function HeaderRow({ zone }: { zone: Zone }): VNode {
  const columns = {
    time: zone === 'utc' ? 'Time (UTC)' : 'Time (local)',
    source: 'Source',
    status: 'Status',
    node: 'Node',
    origin: 'From',
    message: 'Message',
  };
  return (
    <div class="record header" role="row" aria-rowindex={1}>
      {Object.entries(columns).map(([name, title]) => (
        <span class={`cell-${name}`} role="columnheader">
          <span class="cell-text">{title}</span>
        </span>
      ))}
    </div>
  );
}

export function RecordRow(props: {
  index: number;
  /** Undefined while its page is on the way. */
  row: TableRow | undefined;
  current: boolean;
  zone: Zone;
  onClick: () => void;
}): VNode {
  const { index, row, current, zone, onClick } = props;
  return (
    <div
      id={`record-${index}`}
      class={`record tone-${row ? describeStatus(row).tone : 'neutral'}`}
      role="row"
      aria-rowindex={index + 2}
      aria-selected={current}
      aria-busy={!row}
      onClick={onClick}
    >
      {row ? <Cells row={row} zone={zone} /> : <span class="placeholder" />}
    </div>
  );
}

function Cells({ row, zone }: { row: TableRow; zone: Zone }): VNode {
  const time = row.time === null ? null : dateAndClock(row.time, zone);
  const status = describeStatus(row);
  const origin = recordOrigin(row);
  return (
    <>
      <span class={`cell-time ${row.flags & Flag.borrowedTime ? 'borrowed' : ''}`} role="gridcell">
        {time && <span class="cell-date">{time.date.slice(5)} </span>}
        {time?.clock ?? 'no time'}
      </span>
      <span class="cell-source" role="gridcell" title={row.source}>
        <Icon name={SOURCE_ICONS[row.source]} />
        <span class="cell-text">{row.source}</span>
      </span>
      <span class="cell-status" role="gridcell">
        {status.tone !== 'neutral' && <Icon name={TONES[status.tone].icon} />}
        {status.text}
      </span>
      <span class="cell-node" role="gridcell" title={row.node}>
        {row.node}
      </span>
      <span class="cell-origin" role="gridcell" title={origin}>
        {origin}
      </span>
      <span class="cell-message" role="gridcell">
        <span class="ellipsis">{row.message}</span>
        {row.duration !== undefined && (
          <span class="cell-duration">{formatSeconds(row.duration)}</span>
        )}
      </span>
    </>
  );
}
