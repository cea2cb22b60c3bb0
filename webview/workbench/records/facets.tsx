import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { TEXT_FIELDS } from '../../../src/core/model/records';
import type { FieldValues, Selection } from '../../../src/core/model/run';
import { formatCount, plural } from '../../../src/core/model/text';
import { Icon } from '../../shared/icon';
import { useRequest } from '../../shared/use-request';
import { useSavedState } from '../../shared/vscode';
import { hasModifier, useArrowKeys } from '../hooks';
import { host, reportFailure } from '../host';
import { distinguish, distinguishFiles } from './facet-labels';
import './facets.css';
import { filterOn, type Filter } from './query-editing';

const USUAL_FIELDS = [
  ...['source', 'level', 'code', 'node', 'namespace', 'unit', 'pod', 'reason'],
  ...['verb', 'resource', 'user', 'file'],
];
/** Counted on request: `name` alone can have a value for every record. */
const OTHER_FIELDS = TEXT_FIELDS.filter((field) => !USUAL_FIELDS.includes(field));
const FEW = 5;
const STEP = 50;

export type OnFilter = (field: string, value: string, filter: Filter) => void;
type Counted = FieldValues & { selection: Selection };

/** Counts by field for `selection`, which is undefined while the table is still loading. */
export function Facets(props: {
  selection: Selection | undefined;
  query: string;
  onFilter: OnFilter;
}): VNode {
  const { selection } = props;
  const [counts, setCounts] = useState<Record<string, Counted>>({});
  const [showsOthers, setShowsOthers] = useSavedState('showsOtherFacets', false);
  const [folded, setFolded] = useSavedState<string[]>('foldedFacets', []);
  const fields = showsOthers ? [...USUAL_FIELDS, ...OTHER_FIELDS] : USUAL_FIELDS;

  useEffect(() => {
    if (!selection) return;
    const request = new AbortController();
    // One at a time, so that the next query never queues behind a dozen of these.
    (async () => {
      for (const field of fields.filter((each) => counts[each]?.selection !== selection)) {
        const asked = { ...selection, field, limit: FEW + 1 };
        const values = await host.request('values', asked, request.signal);
        setCounts((last) => ({ ...last, [field]: { ...values, selection } }));
      }
    })().catch(reportFailure);
    return () => request.abort();
  }, [selection, showsOthers]);

  return (
    <div
      class="facets"
      role="tree"
      aria-label="Facets. Enter includes a value, minus excludes it."
      {...useArrowKeys<HTMLDivElement>()}
    >
      {fields.map((field) => {
        const counted = counts[field];
        if (!counted?.distinct) return null;
        const isOpen = !folded.includes(field);
        const toggle = (): void =>
          setFolded(isOpen ? [...folded, field] : folded.filter((other) => other !== field));
        const isStale = counted.selection !== selection;
        return (
          <div key={field} class={`facet ${isStale ? 'stale' : ''}`} role="none">
            <div
              class="facet-row caption"
              role="treeitem"
              aria-level={1}
              aria-expanded={isOpen}
              {...item(toggle)}
            >
              <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
              {field}
            </div>
            {isOpen && <FacetValues {...props} field={field} counted={counted} />}
          </div>
        );
      })}
      <LinkRow level={1} onPress={() => setShowsOthers(!showsOthers)}>
        {showsOthers ? 'Fewer fields' : 'More fields'}
      </LinkRow>
    </div>
  );
}

function FacetValues(props: {
  field: string;
  counted: Counted;
  query: string;
  onFilter: OnFilter;
}): VNode {
  const { field, counted } = props;
  const [limit, setLimit] = useState<number | null>(null);
  const [containing, setContaining] = useState('');
  const longer = useRequest(
    limit === null
      ? null
      : (signal) =>
          host.request('values', { ...counted.selection, field, containing, limit }, signal),
    [counted, limit, containing],
  ).value;
  const { values, distinct } = limit !== null && longer ? longer : counted;
  const shown = limit === null && distinct > FEW + 1 ? values.slice(0, FEW) : values;
  const labels = (field === 'file' ? distinguishFiles : distinguish)(
    shown.map(({ value }) => value),
  );
  const rest = distinct - shown.length;
  const shrink = (): void => {
    setLimit(null);
    setContaining('');
  };
  return (
    <>
      {limit !== null && (counted.distinct > STEP || containing) && (
        <input
          class="facet-find"
          aria-label={`Find a ${field}`}
          placeholder={`Find among ${formatCount(counted.distinct)}`}
          value={containing}
          onInput={({ currentTarget }) => setContaining(currentTarget.value)}
        />
      )}
      {shown.map(({ value, count }, at) => (
        <FacetValue
          key={value}
          field={field}
          value={value}
          label={labels[at]!}
          count={count}
          share={count / counted.total}
          filter={filterOn(props.query, field, value)}
          onFilter={props.onFilter}
        />
      ))}
      {distinct === 0 && <div class="facet-row muted">None</div>}
      {rest > 0 && (
        <LinkRow key="more" level={2} onPress={() => setLimit(shown.length + STEP)}>
          {rest > STEP ? `Show ${STEP} more of ${formatCount(rest)}` : `Show ${rest} more`}
        </LinkRow>
      )}
      {limit !== null && (
        // The last "more" turns into this row, and so keeps the keyboard's place.
        <LinkRow key={rest > 0 ? 'fewer' : 'more'} level={2} onPress={shrink}>
          Show fewer
        </LinkRow>
      )}
    </>
  );
}

function LinkRow(props: { level: number; onPress: () => void; children: string }): VNode {
  return (
    <div class="facet-row link" role="treeitem" aria-level={props.level} {...item(props.onPress)}>
      {props.children}
    </div>
  );
}

function FacetValue(props: {
  field: string;
  value: string;
  label: string;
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
      <span class="facet-label">{props.label}</span>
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
