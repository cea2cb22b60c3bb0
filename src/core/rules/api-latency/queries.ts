import {
  isCollectionDelete,
  isUntimed,
  type LatencyRow,
  VERB_LABELS,
} from '../../cluster/api-calls';
import { auditedHosts, KUBE_APISERVER } from '../../cluster/api-servers';
import { groupBy } from '../../model/collections';
import type { Fault } from '../../model/faults';
import { during, quote, term } from '../../model/query-text';
import type { TimeRange } from '../../model/records';
import { formatCount, plural } from '../../model/text';
import type { Filter, Store } from '../../store/store';
import type { SlowRow } from './slow-row';

const COMPLETE = 'source:audit stage:ResponseComplete';

export async function listQueries(store: Store, slowRow: SlowRow): Promise<Fault['queries']> {
  const { row, basis, range, begun, durations } = slowRow;
  if (!range || !begun || !durations) return [];
  if (basis !== 'audit') {
    const target = quote(`/${row.subresource || row.resource}`.replace('//', '/'));
    const line = basis === 'traces' ? '"total time:"' : 'latency=';
    return [
      {
        label: 'The server’s lines for this resource at the time',
        query: `source:log ${line} ${target} ${during(range)}`,
      },
    ];
  }
  return [
    await everyCall(store, row, begun, durations.length),
    {
      label: 'All slow calls at the time',
      query: `${COMPLETE} -verb:watch duration:>1s ${during(range)}`,
    },
  ];
}

/** A query cannot say all that the server's metric leaves out, so the label counts what it does list. */
async function everyCall(
  store: Store,
  row: LatencyRow,
  begun: TimeRange,
  counted: number,
): Promise<{ label: string; query: string }> {
  const { resource, subresource, scope } = row;
  const verb = isCollectionDelete(row)
    ? 'deletecollection'
    : (Object.keys(VERB_LABELS).find(
        (each) => VERB_LABELS[each] === row.verb.replace('APPLY', 'PATCH'),
      ) ?? row.verb);
  const filter: Filter = {
    ...{ source: 'audit', stage: 'ResponseComplete', verb, resource },
    ...{ from: Math.floor(begun.from), to: Math.floor(begun.to) + 0.9995 },
  };
  const terms = [COMPLETE, term('verb', verb), term('resource', resource), during(begun)];
  const narrow = (more: Filter, text: string): void => {
    Object.assign(filter, more);
    terms.push(text);
  };
  if (auditedHosts(store, { cluster: '', program: KUBE_APISERVER }).length > 0)
    narrow({ server: KUBE_APISERVER }, term('server', KUBE_APISERVER));
  if (resource) narrow({ subresource }, term('subresource', subresource));
  else narrow({ path: (path) => path.startsWith(subresource) }, `path:${subresource}*`);
  if (isCollectionDelete(row) || verb === 'list') {
    if (scope === 'namespace') narrow({ namespace: (name) => name !== '' }, 'namespace:*');
    else narrow({ namespace: '' }, '-namespace:*');
  }

  let listed = (await store.selectInFileOrder(filter)).length;
  const refused = await store.selectInFileOrder({ ...filter, code: (code) => code > 400 });
  for (const [code, calls] of groupBy(
    refused.map((id) => store.row(id)),
    (call) => call.code!,
  )) {
    if (!calls.every(({ flags }) => isUntimed(code, flags, row))) continue;
    terms.push(`-code:${code}`);
    listed -= calls.length;
  }
  const more =
    listed > counted ? `, ${formatCount(listed - counted)} of them not counted above` : '';
  return {
    label: `Every call of this kind: ${plural(listed, 'call')}${more}`,
    query: terms.join(' '),
  };
}
