import type { VNode } from 'preact';
import type { TimeRange } from '../../../src/core/model/records';
import { plural } from '../../../src/core/model/text';
import { Button, IconButton } from '../../shared/controls';
import { Icon } from '../../shared/icon';
import { act } from '../host';
import { formatPeriod, type Zone } from '../labels';

/** What stands to the right of the query. */
export function Toolbar(props: {
  total: number | undefined;
  range: TimeRange | undefined;
  onClearRange: () => void;
  zone: Zone;
  onZone: (zone: Zone) => void;
}): VNode {
  const { total, range, zone } = props;
  return (
    <>
      {range && (
        <button
          class="chip time-filter"
          title="Clear the time filter"
          aria-label={`Clear the time filter, ${formatPeriod(range, zone)}`}
          onClick={props.onClearRange}
        >
          <Icon name="filter" />
          <span class="ellipsis">{formatPeriod(range, zone)}</span>
          <Icon name="close" />
        </button>
      )}
      <div class="toolbar-end">
        <span class="total muted" role="status">
          {total !== undefined && plural(total, 'record')}
        </span>
        <Button
          appearance="icon"
          icon="globe"
          title={zone === 'utc' ? 'Show Local Time' : 'Show UTC'}
          onClick={() => props.onZone(zone === 'utc' ? 'local' : 'utc')}
        >
          {zone === 'utc' ? 'UTC' : 'Local'}
        </Button>
        <IconButton
          icon="bookmark"
          label="Save Query as Signature"
          onClick={() => act('perform', { action: 'saveQueryAsSignature' })}
        />
        <IconButton
          icon="export"
          label="Export Records as NDJSON…"
          onClick={() => act('perform', { action: 'exportRecords' })}
        />
      </div>
    </>
  );
}
