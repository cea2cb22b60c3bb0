import type { VNode } from 'preact';
import type { Json } from '../../../src/core/model/findings';
import type { FieldChange, HistoryEntry } from '../../../src/core/model/objects';
import { shortPosition } from '../../../src/core/model/short-place';
import { formatCount, shorten } from '../../../src/core/model/text';
import { Icon, TONES } from '../../shared/icon';
import { useFirstFew } from '../finding/block';
import { act, openLine } from '../host';
import { dateAndClock } from '../labels';
import { Linked } from './links';

const ICONS = {
  revision: 'edit',
  event: 'bell',
  condition: 'pulse',
  exit: 'debug-stop',
  finding: 'info',
};
const VERB_ICONS: Record<string, string> = {
  create: 'add',
  delete: 'trash',
  deletecollection: 'trash',
  observed: 'eye',
};
const VALUE_LENGTH = 200;

/** What can be done with a revision whose body is on record. */
interface BodyActions {
  open: () => void;
  compare: (() => void) | undefined;
  tick: (() => void) | undefined;
  isTicked: boolean;
}

export function HistoryRow(props: { entry: HistoryEntry; body: BodyActions | undefined }): VNode {
  const { entry, body } = props;
  const { time, type, tone, text, below, revision, findingId, file, line } = entry;
  const moment = time === null ? null : dateAndClock(time, 'utc');
  const verbIcon = revision && !revision.subresource && VERB_ICONS[revision.verb];
  const icon = tone === 'neutral' ? verbIcon || ICONS[type] : TONES[tone].icon;
  const at = file && line ? { file, line } : undefined;
  return (
    <li class={`happening tone-${tone} ${body?.isTicked ? 'ticked' : ''}`}>
      <span
        class="when mono muted"
        title={moment ? `${moment.date} ${moment.clock} UTC` : undefined}
      >
        {entry.estimated && '~'}
        {moment?.clock.slice(0, 8)}
      </span>
      <span class={`codicon codicon-${icon}`} role="img" aria-label={type} title={type} />
      <div class="what">
        {revision ? (
          <RevisionText revision={revision} />
        ) : findingId ? (
          <button class="link" data-item onClick={() => act('showFinding', { id: findingId })}>
            {text}
          </button>
        ) : (
          [text, ...below].map((each, index) => (
            <div class={index > 0 ? 'muted' : ''}>
              <Linked text={each} />
            </div>
          ))
        )}
      </div>
      <span class="row-actions">
        {body?.compare && (
          <Action icon="diff" label="Compare with the Revision Before" run={body.compare} />
        )}
        {body && <Action icon="file-code" label="Open This Revision as YAML" run={body.open} />}
        {at && (
          <Action icon="go-to-file" label={`Open ${shortPosition(at)}`} run={() => openLine(at)} />
        )}
        <span class="tick-box">
          {body?.tick && (
            <input
              type="checkbox"
              data-item
              title="Tick two revisions to compare them"
              aria-label="Compare this revision"
              checked={body.isTicked}
              onChange={body.tick}
            />
          )}
        </span>
      </span>
    </li>
  );
}

function Action({ icon, label, run }: { icon: string; label: string; run: () => void }): VNode {
  return (
    <button data-item title={label} aria-label={label} onClick={run}>
      <Icon name={icon} />
    </button>
  );
}

function RevisionText({ revision }: { revision: NonNullable<HistoryEntry['revision']> }): VNode {
  const { verb, subresource, user, agent, test, content, repeats } = revision;
  const [changes, showAll] = useFirstFew(revision.changes, 5);
  if (user === null && changes.length === 0) return <div>Seen in {shortPosition(revision)}</div>;
  const program = !user?.startsWith('system:') && agent?.split('/')[0];
  return (
    <>
      <div>
        <b>{user === null ? 'Seen' : [verb, subresource].filter(Boolean).join(' ')}</b>{' '}
        {user === null ? (
          `in ${shortPosition(revision)}`
        ) : (
          <span title={[user, agent].filter(Boolean).join('\n')}>
            by {user.replace(/^system:serviceaccount:kube-system:/, '')}
            {program && ` with ${program}`}
          </span>
        )}
        {repeats > 1 && `, ${formatCount(repeats)} times`}
        {test && ', during '}
        {test && (
          <span
            class="link"
            role="link"
            data-item
            onClick={() => act('openTestNamed', { name: test })}
            onKeyDown={({ key }) => key === 'Enter' && act('openTestNamed', { name: test })}
          >
            {test}
          </span>
        )}
        {content === 'unknown' && !verb.startsWith('delete') && (
          <span class="muted" title="The audit level kept no body.">
            {' '}
            (content unknown)
          </span>
        )}
      </div>
      {changes.map((change) => (
        <Change {...change} />
      ))}
      {showAll}
    </>
  );
}

function Change({ path, from, to }: FieldChange): VNode {
  const spell = (value: Json): string =>
    shorten(typeof value === 'string' && value ? value : JSON.stringify(value), VALUE_LENGTH);
  return (
    <div class="change mono">
      <span class="muted">{path}</span> {from !== null && <del>{spell(from)}</del>}
      {from !== null && to !== null && <span class="muted"> → </span>}
      {to !== null && <ins>{spell(to)}</ins>}
    </div>
  );
}
