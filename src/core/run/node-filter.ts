import { type Cluster, openCluster } from '../cluster';
import { entryFor } from '../model/collections';
import type { ColumnStore } from '../store/column-store';
import type { Condition } from '../store/query/condition';

/** Lets `node:NAME` match every name of that node, and the logs of the pods that ran on it. */
export async function widenNodes(condition: Condition, store: ColumnStore): Promise<Condition> {
  switch (condition.kind) {
    case 'all':
    case 'any':
      return {
        ...condition,
        of: await Promise.all(condition.of.map((each) => widenNodes(each, store))),
      };
    case 'not':
      return { ...condition, of: await widenNodes(condition.of, store) };
    case 'field': {
      const { field, test } = condition;
      const isOneNode = field === 'node' && typeof test === 'object' && test.whole;
      return isOneNode ? onNode(test.prefix, store) : condition;
    }
    default:
      return condition;
  }
}

async function onNode(name: string, store: ColumnStore): Promise<Condition> {
  const cluster = openCluster(store);
  const names = await cluster.nodeNames(name);
  const among = (field: 'node' | 'namespace' | 'pod', values: Iterable<string>): Condition => {
    const wanted = new Set(values);
    return { kind: 'field', field, test: (value) => wanted.has(value) };
  };
  const byPod = Array.from(
    await podsByNamespace(cluster, name),
    ([namespace, pods]): Condition => ({
      kind: 'all',
      of: [
        { kind: 'segment', property: 'source', test: (source) => source === 'log' },
        ...[among('node', ['']), among('namespace', [namespace, '']), among('pod', pods)],
      ],
    }),
  );
  return { kind: 'any', of: [among('node', names), ...byPod] };
}

async function podsByNamespace(cluster: Cluster, name: string): Promise<Map<string, string[]>> {
  const pods = new Map<string, string[]>();
  for (const node of await cluster.bearers('Node', name)) {
    for (const pod of await cluster.podsOn(node))
      entryFor(pods, pod.namespace ?? '', () => []).push(pod.name);
  }
  return pods;
}
