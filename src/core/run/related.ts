import { stringAt } from '../model/collections';
import { during, quote, term } from '../model/query-text';
import type { FullRecord } from '../model/records';
import type { RecordDetail } from '../model/run';

const AROUND_MS = 30_000;
/** A watch is logged when it ends, up to an hour after it began. */
const REQUEST_SPAN_MS = 3_600_000;
const TRACE_AUDIT_ID = /\baudit-id:([\w-]+)/;

export function relatedQueries(record: FullRecord): RecordDetail['related'] {
  const { time, unit, node, namespace } = record;
  const within = (ms: number): string =>
    time === null ? '' : during({ from: time - ms, to: time + ms });
  const related: RecordDetail['related'] = [];
  const add = (label: string, ...terms: (string | undefined)[]): void =>
    void related.push({ label, query: terms.filter(Boolean).join(' ') });

  const auditId =
    stringAt(record.fields, 'auditID') ??
    stringAt(record.fields, 'audit-ID') ??
    TRACE_AUDIT_ID.exec(record.message)?.[1];
  if (auditId) add('Same request', quote(auditId), within(REQUEST_SPAN_MS));
  const pod = record.pod ?? (record.resource === 'pods' ? record.name : undefined);
  if (pod) {
    const either = `(${term('pod', pod)} OR resource:pods ${term('name', pod)})`;
    add('Same pod', namespace && term('namespace', namespace), either);
  }
  if (unit) add('Same unit', node && term('node', node), term('unit', unit));
  if (time !== null) add('What happened around this', within(AROUND_MS));
  return related;
}
