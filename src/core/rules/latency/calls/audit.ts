import { stringsAt } from '../../../formats/documents/data';
import { Flag, type FullRecord, type RecordId } from '../../../model/records';
import { parseGoDuration } from '../../../model/time';
import type { Segment, Store } from '../../../store/store';
import { RowIndex, type CallBlock, type CallDetail, type CallLog } from './call-log';
import { callerOfAgent, pathLabels, resourceLabels, VERB_LABELS } from './labels';

const VERBS = Object.keys(VERB_LABELS);
/** Room for each verb, with and without a namespace. */
const SLOTS = 2 * VERBS.length;
const LIST = VERBS.indexOf('list');
const SEGMENT_ROOM = 1 << 16;
const UNSEEN = -2;
const ANNOTATION_PREFIX = 'apiserver.latency.k8s.io/';

export class AuditCallLog implements CallLog {
  readonly basis = 'audit';
  readonly rows = new RowIndex();
  /** Durations less the time in webhooks and queues, by segment and then by index. */
  private readonly corrections = new Map<RecordId, Map<number, number>>();
  private readonly segments: Segment[];
  /** For each row, how many calls were answered 404, and one of them. Set by a pass over `blocks`. */
  readonly notFound = new Map<number, { count: number; id: RecordId }>();

  constructor(store: Store) {
    const all = store.segments({ source: 'audit' });
    // An aggregated server's calls pass through kube-apiserver, which logs them too.
    const own = all.filter((segment) => segment.text('server').values.includes('kube-apiserver'));
    this.segments = own.length > 0 ? own : all;
  }

  *blocks(): Iterable<CallBlock> {
    if (this.segments.length === 0) return;
    const rows = new Int32Array(SEGMENT_ROOM);
    this.notFound.clear();
    for (const segment of this.segments) {
      classify(segment, this, rows);
      const corrections = this.corrections.get(segment.firstId);
      const seconds = corrections ? segment.durations().slice() : segment.durations();
      corrections?.forEach((corrected, index) => (seconds[index] = corrected));
      const { count, firstId } = segment;
      yield { count, rows, seconds, times: () => segment.times(), idAt: (i) => firstId + i };
    }
  }

  correct(id: RecordId, seconds: number): void {
    const { firstId } = this.segments.find((s) => id >= s.firstId && id < s.firstId + s.count)!;
    if (!this.corrections.has(firstId)) this.corrections.set(firstId, new Map());
    this.corrections.get(firstId)!.set(id - firstId, seconds);
  }

  detailOf(record: FullRecord): CallDetail {
    const parts: Record<string, number> = {};
    for (const [key, value] of Object.entries(stringsAt(record.fields, 'annotations'))) {
      const name = key.startsWith(ANNOTATION_PREFIX) ? key.slice(ANNOTATION_PREFIX.length) : '';
      if (name !== '' && name !== 'total') parts[name] = parseGoDuration(value) ?? 0;
    }
    const caller = record.user ?? callerOfAgent(record.agent ?? '');
    return { caller, namespace: record.namespace ?? '', code: record.code ?? null, parts };
  }
}

/** Runs over every audit record of a run, so it makes no object and compares no string. */
function classify(
  segment: Segment,
  { rows: index, notFound }: AuditCallLog,
  rows: Int32Array,
): void {
  const [verb, stage] = [segment.text('verb'), segment.text('stage')];
  const [resource, subresource] = [segment.text('resource'), segment.text('subresource')];
  const path = segment.text('path');
  const namespaces = segment.text('namespace').codes;
  const [codes, flags, seconds] = [segment.codes(), segment.flags(), segment.durations()];
  const [verbs, stages, paths] = [verb.codes, stage.codes, path.codes];
  const [resources, subresources] = [resource.codes, subresource.codes];

  const complete = stage.values.indexOf('ResponseComplete');
  const verbSlots = Int8Array.from(verb.values, (value) => VERBS.indexOf(value));
  const pathRows = Int32Array.from(path.values, (value) => {
    const labels = pathLabels(value);
    return labels ? index.add(labels) : -1;
  });
  const rowsBySubresource = subresource.values.map((): Int32Array | null => null);

  for (let i = 0, { count } = segment; i < count; i++) {
    rows[i] = -1;
    const verbSlot = verbSlots[verbs[i]!]!;
    if (stages[i] !== complete || verbSlot < 0 || !(seconds[i]! >= 0)) continue;
    if (codes[i]! > 400 && neverReachedHandler(codes[i]!, flags[i]!)) continue;
    const resourceCode = resources[i]!;
    if (resourceCode === 0) {
      rows[i] = pathRows[paths[i]!]!;
      continue;
    }
    const subresourceCode = subresources[i]!;
    const known = (rowsBySubresource[subresourceCode] ??= new Int32Array(
      resource.values.length * SLOTS,
    ).fill(UNSEEN));
    const namespaced = namespaces[i] !== 0;
    const slot = resourceCode * SLOTS + verbSlot * 2 + (namespaced ? 1 : 0);
    if (known[slot] === UNSEEN) {
      const [name, part] = [resource.values[resourceCode]!, subresource.values[subresourceCode]!];
      known[slot] = index.add(resourceLabels(VERBS[verbSlot]!, name, part, namespaced));
    }
    const row = (rows[i] = known[slot]!);
    if (codes[i] !== 404) continue;
    const earlier = notFound.get(row);
    // A collection that exists is never missing.
    if (verbSlot === LIST) rows[i] = -1;
    else if (earlier) earlier.count++;
    else notFound.set(row, { count: 1, id: segment.firstId + i });
  }
}

/** A handler's own 404 or 429 carries a reason; that of the router or of flow control does not. */
function neverReachedHandler(code: number, flags: number): boolean {
  if (code === 401 || (flags & Flag.forbidden) !== 0) return true;
  return (code === 404 || code === 429) && (flags & Flag.statusHasReason) === 0;
}
