import type { ComponentChildren, VNode } from 'preact';
import { shortPosition } from '../../../src/core/model/short-place';
import type { Evidence, Finding } from '../../../src/core/model/findings';
import type { SourceMark } from '../../../src/core/model/places';
import { Icon } from '../../shared/icon';
import { useArrowKeys } from '../hooks';
import { act, openLine } from '../host';
import { dateAndClock } from '../labels';
import { Block, useFirstFew } from './block';
import './lists.css';

interface Entry {
  lead?: VNode;
  title: ComponentChildren;
  /** Where it opens, in short and in full. */
  place?: { short: string; full: string };
  /** Text from the run, or a query. */
  quote?: string | null;
  open: () => void;
}

/** A list that is one tab stop, each row of which opens something. */
function Entries({ entries, few }: { entries: Entry[]; few: number }): VNode {
  const [shown, showAll] = useFirstFew(entries, few);
  return (
    <>
      <ul class="entries card" {...useArrowKeys<HTMLUListElement>()}>
        {shown.map(({ lead, title, place, quote, open }) => (
          <li>
            <button
              class="entry"
              data-item
              onClick={() => getSelection()?.isCollapsed !== false && open()}
              onKeyDown={() => getSelection()?.empty()}
            >
              {lead}
              <span class="entry-body">
                <span class="entry-title">{title}</span>
                {place && (
                  <span class="entry-place place ellipsis" title={place.full}>
                    {place.short}
                  </span>
                )}
                {quote && <span class="entry-quote mono">{quote}</span>}
              </span>
            </button>
          </li>
        ))}
      </ul>
      {showAll}
    </>
  );
}

function entryPlace(place: { file: string; line: number }): Entry['place'] {
  return { short: shortPosition(place), full: `${place.file}:${place.line}` };
}

export function EvidenceList({ evidence }: { evidence: Evidence[] }): VNode {
  const isTimed = evidence.some(({ time }) => time != null);
  const entries = evidence.map((each) => ({
    lead: isTimed ? (
      <span class="entry-time mono muted">
        {each.time != null && dateAndClock(each.time, 'utc').clock.slice(0, 8)}
      </span>
    ) : undefined,
    title: each.label,
    place: entryPlace(each),
    quote: each.excerpt,
    open: () => openLine(each),
  }));
  return (
    <Block title="Evidence" icon="quote">
      <Entries entries={entries} few={8} />
    </Block>
  );
}

export function SourceList({ finding }: { finding: Finding }): VNode {
  const entries = finding.sources.map((mark, index) => ({
    lead: <Icon name={mark.fix ? 'lightbulb-autofix' : 'file-code'} />,
    title: markTitle(mark, index, finding),
    place: entryPlace(mark),
    open: () => act('openSource', { findingId: finding.id, index }),
  }));
  return (
    <Block title="In your source" icon="code">
      <Entries entries={entries} few={3} />
    </Block>
  );
}

/** A wait is marked where it is used and where its timeout is set, in the same words. */
function markTitle({ message, fix }: SourceMark, index: number, { sources }: Finding): string {
  if (sources[index - 1]?.message !== message) return message;
  return fix ? `Quick fix here: ${fix.title}` : 'Also here';
}

export function QueryList({ queries }: { queries: Finding['queries'] }): VNode {
  const entries = queries.map(({ label, query }) => ({
    lead: <Icon name="search" />,
    title: label,
    quote: query,
    open: () => act('showRecords', { query }),
  }));
  return (
    <Block title="The records behind this" icon="list-flat">
      <Entries entries={entries} few={5} />
    </Block>
  );
}
