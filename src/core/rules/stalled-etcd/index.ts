import { findDelays, type Storage } from '../../cluster/etcd';
import { cite } from '../../model/cite';
import { groupBy } from '../../model/collections';
import type { Fault } from '../../model/faults';
import type { Rule } from '../rule';

type Delay = Storage['delays'][number];

/** etcd notes any request over 100 ms, but gives up on one only after seconds. */
const STALL_MS = 2000;
/** Delays this close together are one stall. */
const GAP_MS = 15_000;

export const stalledEtcdRule: Rule = {
  name: 'stalled-etcd',
  onlyAsCause: true,
  async run({ cluster, store }) {
    const long = (await findDelays(store)).filter(({ from, to }) => to - from >= STALL_MS);
    const byCluster = groupBy(long, ({ record }) => cluster.clusterOfFile(record.file));
    return [...byCluster].flatMap(([name, own]) =>
      joinNear(own).map((each) => describe(each, name)),
    );
  },
};

function joinNear(delays: Delay[]): Delay[][] {
  const stalls: Delay[][] = [];
  let end = -Infinity;
  for (const delay of delays.toSorted((a, b) => a.from - b.from)) {
    if (delay.from > end + GAP_MS) stalls.push([]);
    stalls.at(-1)!.push(delay);
    end = Math.max(end, delay.to);
  }
  return stalls;
}

function describe(delays: Delay[], cluster: string): Fault {
  const longest = delays.reduce((a, b) => (b.to - b.from > a.to - a.from ? b : a));
  const longestSec = Math.round((longest.to - longest.from) / 100) / 10;
  const sync = delays.find(({ isSync }) => isSync);
  return {
    title: `etcd stalled for ${longestSec} s${sync ? ' on its disk' : ''}`,
    summary: `etcd kept requests waiting for up to ${longestSec} s${sync ? ', while its disk was slow to sync' : ''}.`,
    identity: [sync ? 'disk' : 'unknown'],
    facts: { longestSec, slowDisk: !!sync },
    evidence: [
      cite(longest.record, 'The longest delay'),
      ...(sync ? [cite(sync.record, 'The disk is slow to sync')] : []),
    ],
    nextSteps: ['Retry. If it recurs, give etcd a faster disk or more CPU, or run less beside it.'],
    subjects: [{ kind: 'Etcd', namespace: null, name: 'etcd', cluster }],
    range: { from: delays[0]!.from, to: delays.reduce((end, { to }) => Math.max(end, to), 0) },
    ending: 'recovered',
    commonplace: true,
    explains: 'by-symptom',
    symptoms: [
      {
        patterns: [/etcdserver: (?:request timed out|leader changed|too many requests|no leader)/],
        shows: 'that etcd did not answer',
        seenBy: 'anyone',
      },
    ],
  };
}
