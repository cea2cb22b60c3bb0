import type { FindingDraft } from '../../model/findings';
import { during, quote, term } from '../../model/query-text';
import { VERB_LABELS } from './calls/labels';
import type { Case } from './case';
import { isCollectionDelete } from './rows';

export function queriesOf({ row, basis, range, detailed }: Case): FindingDraft['queries'] {
  if (detailed.length === 0 || !range) return [];
  if (basis !== 'audit') {
    const target = `/${row.subresource || row.resource}`.replace('//', '/');
    const line = basis === 'traces' ? '"total time:"' : 'latency=';
    return [
      {
        label: 'The server’s lines for these calls',
        query: `source:log ${line} ${quote(target)} ${during(range)}`,
      },
    ];
  }
  const verb = isCollectionDelete(row)
    ? 'deletecollection'
    : Object.keys(VERB_LABELS).find(
        (each) => VERB_LABELS[each] === row.verb.replace('APPLY', 'PATCH'),
      );
  const scope = { namespace: 'namespace:*', cluster: '-namespace:*' }[row.scope] ?? '';
  const target = row.resource
    ? `${term('resource', row.resource)} ${term('subresource', row.subresource)} ${scope}`
    : `path:${row.subresource}*`;
  const complete = 'source:audit stage:ResponseComplete';
  return [
    {
      label: 'Every call of this kind',
      query: `${complete} ${term('verb', verb ?? row.verb)} ${target}`.trim(),
    },
    {
      label: 'All slow calls at the time',
      query: `${complete} -verb:watch duration:>1s ${during(range)}`,
    },
  ];
}
