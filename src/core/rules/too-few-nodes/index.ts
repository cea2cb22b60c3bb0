import type { ClusterObject, Snapshot } from '../../cluster';
import { cite } from '../../model/cite';
import { listAt, stringAt, valueAt } from '../../model/collections';
import { readCondition } from '../../model/health';
import { plural } from '../../model/text';
import type { Rule } from '../rule';

const NODES = String.raw`(?:(?:ready|schedulable|worker|linux|untainted),? (?:and )?){0,3}nodes?\b`;
const NEEDS_MORE = new RegExp(
  String.raw`(?:requires?|needs?|expect\w*|want\w*) (?:a cluster with )?(?:at least|more than|a minimum of|>=?) ?\w+ ${NODES}|(?:not enough|too few|fewer than \w+|less than \w+|no) ${NODES}(?! available to schedule)|at least \w+ ${NODES} (?:is|are) (?:required|needed)`,
  'i',
);
/** No test asks for more. */
const PLENTY = 10;

export const tooFewNodesRule: Rule = {
  name: 'too-few-nodes',
  async run({ cluster }) {
    const nodes = await cluster.list('Node');
    if (nodes.length > PLENTY) return [];
    const seen: { node: ClusterObject; snapshot: Snapshot }[] = [];
    for (const node of nodes) {
      const snapshot = await node.snapshot();
      if (snapshot?.body.status && (await node.life()).deleted === null)
        seen.push({ node, snapshot });
    }
    if (seen.length === 0) return [];
    const unusable = seen.filter(({ snapshot }) => !isUsable(snapshot));
    const usable = seen.length - unusable.length;
    return [
      {
        title: `Too few nodes: ${usable} of ${seen.length} can take pods`,
        summary: `The cluster has ${plural(seen.length, 'node')}, of which ${usable} ${usable === 1 ? 'is' : 'are'} ready and schedulable.`,
        identity: [],
        facts: { nodes: seen.length, schedulable: usable },
        evidence: seen.map(({ node, snapshot }) =>
          cite(snapshot, `${node.name} ${isUsable(snapshot) ? 'takes' : 'takes no'} ordinary pods`),
        ),
        nextSteps: ['Give the cluster more nodes, or skip the test on a cluster this small.'],
        subjects: seen.map(({ node }) => node),
        range: null,
        ending: 'lasted',
        commonplace: true,
        explains: 'by-symptom',
        symptoms: [
          { patterns: [NEEDS_MORE], shows: 'that more nodes are needed', seenBy: 'anyone' },
        ],
        dependsOn: unusable.map(({ node }) => node),
      },
    ];
  },
};

function isUsable({ body }: Snapshot): boolean {
  const isTainted = listAt(body, 'spec', 'taints').some(
    (taint) => stringAt(taint, 'effect') !== 'PreferNoSchedule',
  );
  return (
    readCondition(body, 'Ready')?.status === 'True' &&
    !isTainted &&
    !valueAt(body, 'spec', 'unschedulable')
  );
}
