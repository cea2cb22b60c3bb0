import type { VNode } from 'preact';
import { groupBy } from '../../../src/core/model/collections';
import type { RelatedObject } from '../../../src/core/model/objects';
import type { ObjectHistoryPage } from '../../../src/extension/cluster/protocol';
import { Icon } from '../../shared/icon';
import { useFirstFew } from '../finding/block';
import { useArrowKeys } from '../hooks';
import { act } from '../host';
import { formatMoment } from './header';
import { ObjectChip } from './links';

const TITLES: Record<string, string> = {
  owner: 'Owners',
  node: 'Node',
  runs: 'Pods',
  owns: 'Owns',
  pod: 'Selects',
  claim: 'Volumes',
  volume: 'Volumes',
  'same finding': 'Named with it',
};

export function Relations({ page }: { page: ObjectHistoryPage }): VNode | null {
  const { maker } = page;
  const { related } = page.object.detail!;
  const groups = groupBy(related, ({ relation }) => TITLES[relation] ?? 'Uses');
  const titles = [...new Set([...Object.values(TITLES).slice(0, -1), 'Uses', ...groups.keys()])];
  const arrowKeys = useArrowKeys<HTMLDListElement>();
  if (related.length + page.namesakes.length === 0 && !maker) return null;
  return (
    <dl class="relations card" aria-label="Related" {...arrowKeys}>
      {maker && (
        <div>
          <dt>Made by test</dt>
          <dd>
            <button class="link" data-item onClick={() => act('openTestNamed', { name: maker })}>
              <Icon name="beaker" /> {maker}
            </button>
          </dd>
        </div>
      )}
      {titles.map(
        (title) => groups.has(title) && <Group title={title} related={groups.get(title)!} />,
      )}
      {page.namesakes.length > 0 && <Namesakes namesakes={page.namesakes} />}
    </dl>
  );
}

function Group({ title, related }: { title: string; related: RelatedObject[] }): VNode {
  const [shown, showAll] = useFirstFew(related, 6);
  return (
    <div>
      <dt>{title}</dt>
      <dd class="object-chips">
        {shown.map(({ relation, onRecord, note, ...address }) => (
          <ObjectChip
            address={address}
            absent={!onRecord}
            note={onRecord ? note : 'not on record'}
          />
        ))}
        {showAll}
      </dd>
    </div>
  );
}

function Namesakes({ namesakes }: Pick<ObjectHistoryPage, 'namesakes'>): VNode {
  const [shown, showAll] = useFirstFew(namesakes, 6);
  const hasGroups = new Set(namesakes.map(({ address }) => address.group)).size > 1;
  return (
    <div>
      <dt>Bore this name</dt>
      <dd class="object-chips">
        {shown.map(({ address, created, deleted, isShown }) => (
          <button
            class="chip object-chip"
            data-item
            aria-current={isShown}
            onClick={() => act('showObject', address)}
          >
            {isShown && <Icon name="check" />}
            <span class="name ellipsis">
              {hasGroups && `${address.group ?? 'core'}, `}
              {created === null ? 'made earlier' : `made ${formatMoment(created)}`}
              {deleted !== null && `, deleted ${formatMoment(deleted, created)}`}
            </span>
          </button>
        ))}
        {showAll}
      </dd>
    </div>
  );
}
