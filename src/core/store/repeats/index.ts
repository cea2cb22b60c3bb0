import { groupBy } from '../../model/collections';
import type { RecordId } from '../../model/records';
import type { ColumnStore } from '../column-store';
import type { Repeats, RowSpan } from '../layout';
import { repeatedAuditEvents } from './audit';
import { repeatedEntries } from './journal';

/** Finds the audit events and journal entries that another record of the run already tells. */
export function findRepeats(store: ColumnStore): Repeats[] {
  const marked = store.allSegments.filter((segment) => segment.layout.numbers.fingerprint);
  const ids = [
    repeatedAuditEvents(marked.filter((segment) => segment.source === 'audit')),
    repeatedEntries(marked.filter((segment) => segment.source !== 'audit')),
  ].flat();
  return [...groupBy(ids, (id) => store.findSegment(id))].map(([segment, own]) => ({
    file: segment.file,
    segment: store.file(segment.file)!.segments.indexOf(segment),
    rows: toRowSpans(own, segment.firstId),
  }));
}

function toRowSpans(ids: RecordId[], firstId: RecordId): RowSpan[] {
  const spans: RowSpan[] = [];
  for (const row of Uint16Array.from(ids, (id) => id - firstId).sort()) {
    const last = spans.at(-1);
    if (last?.[1] === row) last[1]++;
    else spans.push([row, row + 1]);
  }
  return spans;
}
