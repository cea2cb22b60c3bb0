import { createContext, type ComponentChildren, type VNode } from 'preact';
import { useContext, useMemo } from 'preact/hooks';
import type { ObjectLinks, ObjectLinksRequest } from '../../../src/core/model/browsing';
import { kindIcon } from '../../../src/core/model/kind-icons';
import { describeSubject, type ObjectAddress } from '../../../src/core/model/subjects';
import { Icon } from '../../shared/icon';
import { useRequest } from '../../shared/use-request';
import { useFirstFew } from '../finding/block';
import { useArrowKeys } from '../hooks';
import { act, host } from '../host';
import './links.css';

interface Named {
  objects: ObjectAddress[];
  byText: Map<string, ObjectLinks['links'][0]>;
}

const NamedObjects = createContext<Named>({ objects: [], byText: new Map() });

/** Finds the objects that the texts name, for each `Linked` and `ObjectChips` inside it. */
export function WithObjectLinks(props: {
  request: ObjectLinksRequest;
  /** The page is that of the first of `about`, which therefore gets no link. */
  isOwnPage?: boolean;
  children: ComponentChildren;
}): VNode {
  const { request } = props;
  const key = useMemo(() => JSON.stringify(request), [request]);
  const { value, loading } = useRequest(
    async (signal): Promise<Named> => {
      const { objects, links } = await host.request('objectLinks', request, signal);
      const others = links.map((own) => own.filter(({ object }) => object > 0 || !props.isOwnPage));
      return { objects, byText: new Map(request.texts.map((text, at) => [text, others[at]!])) };
    },
    [key],
  );
  const none = useContext(NamedObjects);
  return (
    <NamedObjects.Provider value={(!loading && value) || none}>
      {props.children}
    </NamedObjects.Provider>
  );
}

/** A text in which the names of objects are links. The keyboard reaches them as chips. */
export function Linked({ text }: { text: string }): VNode {
  const { objects, byText } = useContext(NamedObjects);
  const links = byText.get(text) ?? [];
  return (
    <>
      {links.map(({ from, to, object }, at) => (
        <>
          {text.slice(links[at - 1]?.to ?? 0, from)}
          <span
            class="link object-name"
            role="link"
            title={`Show ${describeSubject(objects[object]!)}`}
            onClick={(event) => {
              event.stopPropagation();
              if (getSelection()?.isCollapsed !== false) act('showObject', objects[object]!);
            }}
          >
            {text.slice(from, to)}
          </span>
        </>
      ))}
      {text.slice(links.at(-1)?.to ?? 0)}
    </>
  );
}

/** Every object that the texts name. */
export function ObjectChips(): VNode | null {
  const [shown, showAll] = useFirstFew(useContext(NamedObjects).objects, 8);
  const arrowKeys = useArrowKeys<HTMLDivElement>();
  if (shown.length === 0) return null;
  return (
    <div class="object-chips" role="toolbar" aria-label="Objects" {...arrowKeys}>
      {shown.map((address) => (
        <ObjectChip address={address} />
      ))}
      {showAll}
    </div>
  );
}

export function ObjectChip(props: {
  address: ObjectAddress;
  note?: string | null;
  absent?: boolean;
}): VNode {
  const { address, note, absent } = props;
  return (
    <button
      class="chip object-chip"
      data-item={!absent || undefined}
      disabled={absent}
      title={`${absent ? '' : 'Show '}${describeSubject(address)}`}
      onClick={() => act('showObject', address)}
    >
      <Icon name={kindIcon(address.kind)} />
      <span class="muted ellipsis">{address.kind}</span>{' '}
      <span class="name ellipsis">{address.name}</span>
      {note && <span class="muted ellipsis"> {note}</span>}
    </button>
  );
}
