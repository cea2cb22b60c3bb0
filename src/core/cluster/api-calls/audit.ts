import { stringsAt } from '../../model/collections';
import type { FullRecord, RecordId, TextField } from '../../model/records';
import { parseGoDuration } from '../../model/time';
import type { Segment, Store } from '../../store/store';
import { RowIndex, type CallBlock, type CallDetail, type CallLog } from './call-log';
import { classify, leaveOutUntimed, type NotFound } from './classify';
import { callerInAgent, pathLabels, resourceLabels, VERB_LABELS } from './labels';

const SEGMENT_ROOM = 1 << 16;
const ANNOTATION_PREFIX = 'apiserver.latency.k8s.io/';

export class AuditCallLog implements CallLog {
  readonly basis = 'audit';
  readonly rows = new RowIndex();
  /** Durations less the time in webhooks and queues, by segment and then by index. */
  private readonly corrections = new Map<RecordId, Map<number, number>>();
  private readonly segments: Segment[];
  /** For each row, how many calls were answered 404, and one of them. Set by a pass over `blocks`. */
  readonly notFound = new Map<number, NotFound>();

  constructor(private readonly store: Store) {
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
      classify(segment, this.rows, rows);
      leaveOutUntimed(segment, this.rows, rows, this.notFound);
      const corrections = this.corrections.get(segment.firstId);
      const seconds = corrections ? segment.durations().slice() : segment.durations();
      corrections?.forEach((corrected, index) => (seconds[index] = corrected));
      const { count, firstId } = segment;
      yield { count, rows, seconds, times: () => segment.times(), idAt: (i) => firstId + i };
    }
  }

  /** For each row, the most calls that may have taken over `limitSec`. */
  async countSlow(limitSec: number): Promise<Map<number, number>> {
    const counts = new Map<number, number>();
    const slow = {
      source: 'audit',
      verb: Object.keys(VERB_LABELS),
      minDurationSec: limitSec,
    } as const;
    for (const segment of await this.store.selectColumns(slow)) {
      for (let at = 0; at < segment.count; at++) {
        const value = (field: TextField): string => segment.valueAt(field, at);
        const labels = value('resource')
          ? resourceLabels(
              value('verb'),
              value('resource'),
              value('subresource'),
              !!value('namespace'),
            )
          : pathLabels(value('path'));
        const row = labels && this.rows.add(labels);
        if (row !== null) counts.set(row, (counts.get(row) ?? 0) + 1);
      }
    }
    return counts;
  }

  correct(id: RecordId, seconds: number): void {
    const { firstId } = this.segments.find((s) => id >= s.firstId && id < s.firstId + s.count)!;
    if (!this.corrections.has(firstId)) this.corrections.set(firstId, new Map());
    this.corrections.get(firstId)!.set(id - firstId, seconds);
  }

  readDetail(record: FullRecord): CallDetail {
    const parts: Record<string, number> = {};
    for (const [key, value] of Object.entries(stringsAt(record.fields, 'annotations'))) {
      const name = key.startsWith(ANNOTATION_PREFIX) ? key.slice(ANNOTATION_PREFIX.length) : '';
      if (name !== '' && name !== 'total') parts[name] = parseGoDuration(value) ?? 0;
    }
    const caller = record.user ?? callerInAgent(record.agent ?? '');
    return { caller, namespace: record.namespace ?? '', code: record.code ?? null, parts };
  }
}
