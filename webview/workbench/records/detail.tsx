import type { VNode } from 'preact';
import { TEXT_FIELDS, type Position, type RecordId } from '../../../src/core/model/records';
import { messageWithRefusal } from '../../../src/core/model/refusal';
import type { RecordDetail } from '../../../src/core/model/run';
import { formatCount } from '../../../src/core/model/text';
import { Button, IconButton } from '../../shared/controls';
import { ToneIcon } from '../../shared/icon';
import { useRequest } from '../../shared/use-request';
import { useArrowKeys } from '../hooks';
import { host, openLine } from '../host';
import { dateAndClock, zoneName, type Zone } from '../labels';
import { Notice } from '../notice';
import { Linked, ObjectChips, WithObjectLinks } from '../object/links';
import { namedInRecord } from '../object/named-in';
import { flatten, describeStatus, timeCaveats } from './cells';
import './detail.css';
import type { OnFilter } from './facets';

const MOST_FIELDS = 300;
const LONGEST_TEXT = 20_000;

interface Props {
  id: RecordId;
  zone: Zone;
  onFilter: OnFilter;
  onRelated: (query: string, around: Position) => void;
  onClose: () => void;
}

export function Detail(props: Props): VNode {
  const { id, zone, onClose } = props;
  const { value: record, error } = useRequest(
    (signal) => host.request('record', { id }, signal),
    [id],
  );
  const time =
    record?.time == null
      ? null
      : { ...dateAndClock(record.time, zone), zone: zoneName(record.time, zone) };
  const status = record && describeStatus(record);
  return (
    <aside
      class="detail"
      aria-label="Record details"
      onKeyDown={({ key }) => key === 'Escape' && onClose()}
    >
      <header>
        {status && status.tone !== 'neutral' && <ToneIcon tone={status.tone} label={status.text} />}
        <span class="mono ellipsis">
          {time ? `${time.date} ${time.clock} ${time.zone}` : record && 'No time'}
        </span>
        <span class="spacer" />
        <IconButton icon="close" label="Close Details (Escape)" onClick={onClose} />
      </header>
      {error && <Notice>{error.message}</Notice>}
      {record && <Body {...props} record={record} />}
    </aside>
  );
}

function Body({ record, onFilter, onRelated }: Props & { record: RecordDetail }): VNode {
  const { file, line } = record;
  const message = cut(messageWithRefusal(record));
  const fields = flatten(record.fields, MOST_FIELDS);
  const arrowKeys = useArrowKeys<HTMLDivElement>();
  return (
    <div class="detail-body">
      <WithObjectLinks key={record.id} request={namedInRecord(record, message)}>
        <pre class="detail-message">
          <Linked text={message} />
        </pre>
        <ObjectChips />
      </WithObjectLinks>
      <div class="detail-actions">
        <Button appearance="primary" icon="go-to-file" onClick={() => openLine(record)}>
          Open Raw Line
        </Button>
        {record.related.map(({ label, query }) => (
          <Button key={label} title={query} onClick={() => onRelated(query, { file, line })}>
            {label}
          </Button>
        ))}
      </div>
      <p class="place muted">
        {file}:{line}
      </p>
      {timeCaveats(record).length > 0 && <p class="muted">{timeCaveats(record).join(' ')}</p>}
      <div class="chips" role="toolbar" aria-label="Filter by this record’s values" {...arrowKeys}>
        {(['source', 'code', ...TEXT_FIELDS] as const).map((field) => {
          const value = String(record[field] ?? '');
          return (
            value && (
              <button
                key={field}
                class="chip"
                data-item
                title={`Filter by ${field}: ${value}`}
                onClick={() => onFilter(field, value, 'include')}
              >
                <span class="muted">{field}</span> <span class="ellipsis">{value}</span>
              </button>
            )
          );
        })}
      </div>
      {fields.length > 0 && (
        <>
          <h2 class="caption">Parsed record</h2>
          <dl class="mono">
            {fields.map(([path, value]) => (
              <>
                <dt>{path}</dt>
                <dd>{cut(value)}</dd>
              </>
            ))}
          </dl>
          {fields.length === MOST_FIELDS && <p class="muted">The raw line has the rest.</p>}
        </>
      )}
    </div>
  );
}

function cut(text: string): string {
  const rest = text.length - LONGEST_TEXT;
  return rest > 0 ? `${text.slice(0, LONGEST_TEXT)}… (${formatCount(rest)} more characters)` : text;
}
