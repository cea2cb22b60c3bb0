import { isBulk, isCollectionDelete, VERB_LABELS } from '../../cluster/api-calls';
import { auditedHosts, KUBE_APISERVER } from '../../cluster/api-servers';
import type { SlowRow } from '../../cluster/measurements';
import type { Fault } from '../../model/faults';
import { during, quote, term } from '../../model/query-text';
import type { Store } from '../../store/store';
import { applicable } from '../shared/page';

const COMPLETE = 'source:audit stage:ResponseComplete';
const LINE_WORDS = { traces: '"total time:"', 'http-log': 'latency=' };

export function listQueries(store: Store, { row, basis, range, begun }: SlowRow): Fault['queries'] {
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
    { label: 'Every call of this kind, refused ones too', query: terms.join(' ') },
    { label: 'All slow calls at the time', query: slow },
  ];
}
