import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount } from '../../../src/core/model/text';
import { Icon } from '../../shared/icon';

export function Block(props: {
  title: string;
  icon: string;
  actions?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  return (
    <section class="block" aria-label={props.title}>
      <header>
        <Icon name={props.icon} />
        <h2>{props.title}</h2>
        {props.actions}
      </header>
      {props.children}
    </section>
  );
}

/** The first few items, and a button that shows the rest. */
export function useFirstFew<Item>(items: Item[], few: number): [Item[], VNode | null] {
  const [showsAll, setShowsAll] = useState(false);
  if (items.length <= few + 2) return [items, null];
  return [
    showsAll ? items : items.slice(0, few),
    <button class="link show-all" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
      {showsAll ? 'Show fewer' : `Show all ${formatCount(items.length)}`}
    </button>,
  ];
}
