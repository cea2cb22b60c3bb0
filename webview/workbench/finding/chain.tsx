import type { ComponentChildren, VNode } from 'preact';
import { shortPosition } from '../../../src/core/model/short-place';
import type { Culprit, FindingLink, FindingPage } from '../../../src/extension/workbench/protocol';
import { Icon } from '../../shared/icon';
import { useArrowKeys } from '../hooks';
import { act } from '../host';
import { Linked } from '../object/links';
import { Block, useFirstFew } from './block';
import './chain.css';
import { SeverityIcon } from './severity';
import { TestEntry } from './tests';

/** Read from the top: the tests failed, because of this, because of that, because of the culprit. */
export function Chain({ page }: { page: FindingPage }): VNode | null {
  const { failed, chain, culprits, finding } = page;
  const arrowKeys = useArrowKeys<HTMLOListElement>();
  // A finding that only stands for a failure is not its cause.
  const faults = chain.length > 1 || failed.some(({ cause }) => cause) ? chain : [];
  const steps = [
    failed.map((test) => <TestEntry key={test.id} test={test} />),
    ...faults.map((links) =>
      links.map((link) => <FindingEntry link={link} isCurrent={link.id === finding.id} />),
    ),
    culprits.map((culprit) => <CulpritEntry culprit={culprit} />),
  ].filter((entries) => entries.length > 0);
  if (steps.length === 0) return null;
  return (
    <Block title="What happened" icon="type-hierarchy-sub">
      <ol class="chain card" {...arrowKeys}>
        {steps.map((entries, at) => (
          <Step entries={entries} isFirst={at === 0} />
        ))}
      </ol>
    </Block>
  );
}

export function OtherEffects({ effects }: { effects: FindingLink[] }): VNode {
  return (
    <Block title="What else it led to" icon="type-hierarchy-super">
      <ul class="chain card" {...useArrowKeys<HTMLUListElement>()}>
        <Step
          entries={effects.map((link) => (
            <FindingEntry link={link} />
          ))}
          isFirst
        />
      </ul>
    </Block>
  );
}

function Step({ entries, isFirst }: { entries: VNode[]; isFirst: boolean }): VNode {
  const [shown, showAll] = useFirstFew(entries, 2);
  return (
    <li>
      {!isFirst && <div class="because muted">because</div>}
      {shown}
      {showAll}
    </li>
  );
}

function Entry(props: { icon: VNode; children: ComponentChildren }): VNode {
  return (
    <div class="chain-entry">
      {props.icon}
      <div>{props.children}</div>
    </div>
  );
}

function FindingEntry({ link, isCurrent }: { link: FindingLink; isCurrent?: boolean }): VNode {
  const { id, severity, title } = link;
  return (
    <Entry icon={<SeverityIcon severity={severity} />}>
      {isCurrent ? (
        <b aria-current>{title}</b>
      ) : (
        <button class="link" data-item onClick={() => act('showFinding', { id })}>
          {title}
        </button>
      )}
    </Entry>
  );
}

function CulpritEntry({ culprit: { id, name, source, deed } }: { culprit: Culprit }): VNode {
  return (
    <Entry icon={<Icon name="target" />}>
      <b>Culprit:</b>{' '}
      <button class="link" data-item onClick={() => act('openTest', { testId: id })}>
        {name}
      </button>{' '}
      {source && <span class="place muted">{shortPosition(source)}</span>}
      {deed && (
        <p class="deed">
          <Linked text={deed} />
        </p>
      )}
    </Entry>
  );
}
