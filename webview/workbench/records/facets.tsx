import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Groups, Selection } from '../../../src/core/model/run';
import { formatCount, plural } from '../../../src/core/model/text';
import { Icon } from '../../shared/icon';
import { useSavedState } from '../../shared/vscode';
import { hasModifier, useArrowKeys } from '../hooks';
import { host, reportFailure } from '../host';
import './facets.css';
import { filterOn, type Filter } from './query-editing';

const FIELDS = [
  'source',
  'level',
  'code',
  'node',
  'namespace',
  'unit',
  'pod',
  'reason',
  'verb',
  'resource',
  'user',
  'file',
];
const FEW = 5;
const MANY = 50;

export type OnFilter = (field: string, value: string, filter: Filter) => void;
type Size = 'closed' | 'few' | 'many';

/** Counts by field for `selection`, which is undefined while the table is still loading. */
export function Facets(props: {
  selection: Selection | undefined;
  query: string;
  onFilter: OnFilter;
}): VNode {
  const { selection, query, onFilter } = props;
  const [counts, setCounts] = useState<Record<string, Groups & { of: Selection }>>({});
  const [sizes, setSizes] = useSavedState<Record<string, Size>>('facetSizes', {});
  const arrowKeys = useArrowKeys<HTMLDivElement>();

  useEffect(() => {
    if (!selection) return;
    const request = new AbortController();
    // One at a time, so that the next query never queues behind a dozen of these.
    (async () => {
      for (const field of FIELDS) {
        const groups = await host.request(
          'countBy',
          { ...selection, field, limit: MANY + 1 },
          request.signal,
        );
        setCounts((last) => ({ ...last, [field]: { ...groups, of: selection } }));
      }
    })().catch(reportFailure);
    return () => request.abort();
  }, [selection]);

  return (
    <div
      class="facets"
      role="tree"
      aria-label="Facets. Enter includes a value, minus excludes it."
      {...arrowKeys}
    >
      {FIELDS.map((field) => {
        const counted = counts[field];
        const values =
          counted?.groups.flatMap(({ value, count }) => (value ? { value, count } : [])) ?? [];
        if (!counted || values.length === 0) return null;
        const size = sizes[field] ?? 'few';
        const resize = (next: Size): void => setSizes({ ...sizes, [field]: next });
        const toggle = (): void => resize(size === 'closed' ? 'few' : 'closed');
        return (
          <div key={field} class={`facet ${counted.of === selection ? '' : 'stale'}`} role="none">
            <div
              class="facet-row caption"
              role="treeitem"
              aria-level={1}
              aria-expanded={size !== 'closed'}
              {...item(toggle)}
            >
              <Icon name={size === 'closed' ? 'chevron-right' : 'chevron-down'} />
              {field}
            </div>
            {values.slice(0, { closed: 0, few: FEW, many: MANY }[size]).map(({ value, count }) => (
              <FacetValue
                key={value}
                field={field}
                value={value}
                count={count}
                share={count / counted.total}
                filter={filterOn(query, field, value)}
                onFilter={onFilter}
              />
            ))}
            {size !== 'closed' && values.length > FEW && (
              <div
                class="facet-row facet-more link"
                role="treeitem"
                aria-level={2}
                {...item(() => resize(size === 'few' ? 'many' : 'few'))}
              >
                {size === 'few' ? 'Show more' : 'Show fewer'}
              </div>
            )}
          </div>
        );
      })}
    </div>
  );
}

function FacetValue(props: {
  field: string;
  value: string;
  count: number;
  share: number;
  filter: Filter | null;
  onFilter: OnFilter;
}): VNode {
  const { field, value, count } = props;
  const include = (): void => props.onFilter(field, value, 'include');
  const exclude = (): void => props.onFilter(field, value, 'exclude');
  return (
    <div
      class="facet-row facet-value"
      role="treeitem"
      aria-level={2}
      aria-checked={props.filter === 'include'}
      aria-label={`${field} ${value}, ${plural(count, 'record')}`}
      title={value}
      style={{ '--share': String(props.share) }}
      {...item(include, exclude)}
    >
      {props.filter === 'include' && <Icon name="check" />}
      <span class={`ellipsis ${field === 'file' || field === 'node' ? 'keep-end' : ''}`}>
        <bdi>{value}</bdi>
      </span>
      <span
        class="facet-exclude"
        title="Exclude (-)"
        onClick={(event) => {
          event.stopPropagation();
          exclude();
        }}
      >
        <Icon name="circle-slash" />
      </span>
      <span class="facet-count">{formatCount(count)}</span>
    </div>
  );
}

/** The props of a row that is pressed by click, Enter or Space, and removed by minus or Delete. */
function item(press: () => void, remove?: () => void): object {
  const actions: Record<string, (() => void) | undefined> = {
    Enter: press,
    ' ': press,
    '-': remove,
    Delete: remove,
  };
  return {
    'data-item': true,
    onClick: press,
    onKeyDown(event: KeyboardEvent) {
      const action = actions[event.key];
      if (!action || hasModifier(event)) return;
      event.preventDefault();
      // An excluded value leaves the list, and would take the focus with it.
      if (action === remove)
        (event.target as Element).parentElement?.querySelector<HTMLElement>('[data-item]')?.focus();
      action();
    },
  };
}
