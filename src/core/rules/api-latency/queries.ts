import { isBulk, isCollectionDelete, isUntimed, VERB_LABELS } from '../../cluster/api-calls';
import { auditedHosts, KUBE_APISERVER } from '../../cluster/api-servers';
import type { SlowRow } from '../../cluster/measurements';
import { groupBy } from '../../model/collections';
import type { Fault } from '../../model/faults';
import { during, quote, term } from '../../model/query-text';
import { formatCount, plural } from '../../model/text';
import type { Store } from '../../store/store';
import { applicable } from '../shared/page';

const COMPLETE = 'source:audit stage:ResponseComplete';
const LINE_WORDS = { traces: '"total time:"', 'http-log': 'latency=' };

export async function listQueries(
  store: Store,
  { row, basis, range, begun, durations }: SlowRow,
): Promise<Fault['queries']> {
  const { resource, subresource, scope } = row;
  if (!range || !begun || !basis) return [];
  if (basis !== 'audit') {
    const target = quote(`/${subresource || resource}`.replace('//', '/'));
    const query = `source:log ${LINE_WORDS[basis]} ${target} ${during(range)}`;
    return [{ label: 'The server’s lines for this resource at the time', query }];
  }
  const label = row.verb.replace('APPLY', 'PATCH');
  const verb = Object.keys(VERB_LABELS).find((each) => VERB_LABELS[each] === label) ?? row.verb;
  const hosts = auditedHosts(store, { cluster: '', program: KUBE_APISERVER });
  const terms = applicable([
    COMPLETE,
    term('verb', isCollectionDelete(row) ? 'deletecollection' : verb),
    term('resource', resource),
    during(begun),
    hosts.length > 0 && term('server', KUBE_APISERVER),
    resource ? term('subresource', subresource) : `path:${subresource}*`,
    isBulk(row) && (scope === 'namespace' ? 'namespace:*' : '-namespace:*'),
  ]);
  const slow = `${COMPLETE} -verb:watch duration:>1s ${during(range)}`;
  return [
    await everyCall(store, row, terms, durations?.length ?? 0),
    { label: 'All slow calls at the time', query: slow },
  ];
}

/** A query cannot say all that the server's metric leaves out, so the label counts what it does list. */
async function everyCall(
  store: Store,
  row: SlowRow['row'],
  terms: string[],
  counted: number,
): Promise<{ label: string; query: string }> {
  const refused = await store.search(`${terms.join(' ')} code:>400`);
  const untimed = [
    ...groupBy(
      refused.map((id) => store.row(id)),
      ({ code }) => code!,
    ),
  ]
    .filter(([code, calls]) => calls.every(({ flags }) => isUntimed(code, flags, row)))
    .map(([code]) => `-code:${code}`);
  const query = [...terms, ...untimed].join(' ');
  const listed = (await store.search(query)).length;
  const more =
    listed > counted ? `, ${formatCount(listed - counted)} of them not counted above` : '';
  return { label: `Every call of this kind: ${plural(listed, 'call')}${more}`, query };
}
