import type { VNode } from 'preact';
import { SEVERITY_TONES } from '../../../src/core/model/charts';
import { kindIcon } from '../../../src/core/model/kind-icons';
import { term } from '../../../src/core/model/query-text';
import type { Instant } from '../../../src/core/model/records';
import { describeSubject, type ObjectAddress } from '../../../src/core/model/subjects';
import type { ObjectHistoryPage } from '../../../src/extension/cluster/protocol';
import { Button, IconButton } from '../../shared/controls';
import { Icon } from '../../shared/icon';
import { useFirstFew } from '../finding/block';
import { SeverityIcon } from '../finding/severity';
import { act } from '../host';
import { dateAndClock } from '../labels';

export function Header(props: {
  page: ObjectHistoryPage;
  previous: ObjectAddress | undefined;
  onBack: () => void;
}): VNode {
  const { object, findings, lanes } = props.page;
  const { kind, namespace, name, cluster, created, deleted, unwell, uid } = object;
  const { stateFrom, logs } = object.detail!;
  const { address } = lanes;
  const [shown, showAll] = useFirstFew(findings, 2);
  const { STATUS: status, NODE: node, ...columns } = object.columns;
  const tone = deleted !== null ? 'unknown' : unwell ? 'warning' : 'good';
  return (
    <header class="finding-header">
      <div>
        <nav class="whereabouts muted">
          {props.previous && (
            <IconButton
              icon="arrow-left"
              label={`Back to ${describeSubject(props.previous)}`}
              onClick={props.onBack}
            />
          )}
          <span>
            {kind}
            {namespace && ' in '}
            {namespace && (
              <button
                class="link"
                onClick={() =>
                  act('showObject', {
                    ...{ kind: 'Namespace', namespace: null, name: namespace },
                    ...{ cluster, time: created },
                  })
                }
              >
                {namespace}
              </button>
            )}
            {cluster && `, cluster ${cluster}`}
          </span>
        </nav>
        <div class="heading">
          <Icon name={kindIcon(kind)} />
          <h1 tabIndex={-1} title={uid ? `UID ${uid}` : undefined}>
            {name}
          </h1>
        </div>
      </div>
      <div class="facts muted">
        {status && (
          <span class={`chip severity tone-${tone}`}>
            {deleted === null ? status : `Last seen ${status}`}
          </span>
        )}
        {Object.entries(columns).map(
          ([title, value]) =>
            value && (
              <span>
                <span class="capital">{title.toLowerCase()}</span> <b>{value}</b>
              </span>
            ),
        )}
        {created !== null && (
          <span>
            <Icon name="add" /> Created {formatMoment(created)} UTC
          </span>
        )}
        {deleted !== null && (
          <span>
            <Icon name="trash" /> Deleted {formatMoment(deleted, created)}
          </span>
        )}
        {!stateFrom && <span>The run holds no body of it.</span>}
      </div>
      {shown.map(({ id, severity, title }) => (
        <button
          class={`conclusion object-finding tone-${SEVERITY_TONES[severity]}`}
          onClick={() => act('showFinding', { id })}
        >
          <SeverityIcon severity={severity} /> {title}
        </button>
      ))}
      {showAll}
      <div class="actions">
        {stateFrom && (
          <Button
            appearance="primary"
            icon="file-code"
            title="As it was last seen"
            onClick={() => act('openRevision', { address, revision: stateFrom })}
          >
            Open YAML
          </Button>
        )}
        {logs.length > 0 && (
          <Button
            icon="output"
            title="One stream across restarts and rotated files"
            onClick={() => act('openPodLog', address)}
          >
            Open Log
          </Button>
        )}
        {kind === 'Namespace' && (
          <Button icon="search" onClick={() => act('findObject', { text: `${name} ` })}>
            Objects in It
          </Button>
        )}
        <Button icon="table" onClick={() => act('showRecords', { query: recordsAbout(address) })}>
          Show Records
        </Button>
      </div>
    </header>
  );
}

/** Without the date, if it is that of `near`. */
export function formatMoment(time: Instant, near: Instant | null = null): string {
  const { date, clock } = dateAndClock(time, 'utc');
  const isSameDay = near !== null && dateAndClock(near, 'utc').date === date;
  return `${isSameDay ? '' : `${date} `}${clock.slice(0, 8)}`;
}

function recordsAbout({ kind, namespace, name }: ObjectAddress): string {
  const named = term('name', name);
  const hasOwnField = ['Pod', 'Node', 'Namespace'].includes(kind);
  const either = hasOwnField ? `(${named} OR ${term(kind.toLowerCase(), name)})` : named;
  return namespace ? `${term('namespace', namespace)} ${either}` : either;
}
