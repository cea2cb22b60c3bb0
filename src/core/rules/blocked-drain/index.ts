import type { Cluster, ClusterObject } from '../../cluster';
import { findNodeName, lastWith, selects, spanning } from '../../cluster/health';
import { cite } from '../../model/cite';
import { groupBy, valueAt } from '../../model/collections';
import type { Fault } from '../../model/faults';
import type { Instant, Position } from '../../model/records';
import { describeSubject, type Subject } from '../../model/subjects';
import { plural } from '../../model/text';
import type { Rule } from '../rule';

const PHRASE = 'Cannot evict pod as it would violate';
const DRAIN_LINE = /evicting pods?\/?\s?\\*"([\w.-]+)\\*"(?: -n \\*"([\w-]+))?/;
/** kubectl tries again every five seconds, and machine controllers within five minutes. */
const RETRY_SEC = 300;

interface Refusal extends Position {
  pod: Subject;
  time: Instant | null;
  message?: string;
}

export const blockedDrainRule: Rule = {
  name: 'blocked-drain',
  phrases: [PHRASE],
  async run({ cluster, store }) {
    const audited = await cluster.requests({ resource: 'pods', codes: [429] });
    const lines = await store.find({ source: ['log', 'journal'], phrases: [PHRASE] });
    const refusals: Refusal[] = [
      ...audited
        .filter(({ subresource }) => subresource === 'eviction')
        .map(({ file, line, time, target }) => ({ file, line, time, pod: target })),
      ...lines.flatMap(({ file, line, time, message }) => {
        const [, name, namespace = null] = DRAIN_LINE.exec(message) ?? [];
        return name ? { file, line, time, message, pod: { kind: 'Pod', namespace, name } } : [];
      }),
    ];
    const lastOfAll = spanning(refusals.map(({ time }) => time))?.to ?? 0;
    const byPod = groupBy(refusals, ({ pod }) => describeSubject(pod));
    return Promise.all([...byPod.values()].map((each) => describe(each, lastOfAll, cluster)));
  },
};

async function describe(refusals: Refusal[], lastOfAll: Instant, cluster: Cluster): Promise<Fault> {
  const first = refusals[0]!;
  const pod = await cluster.find(first.pod, first.time);
  const budget = await findBudget(first.pod, pod, cluster);
  const node = pod && (await findNodeName(pod));
  const range = spanning(refusals.map(({ time }) => time));
  const deleted = (await pod?.life())?.deleted ?? null;
  const wentInTheEnd = range !== null && deleted !== null && deleted - range.to <= 10_000;
  // Draining went on without another word of this pod.
  const gotPast = range !== null && lastOfAll - range.to > RETRY_SEC * 1000;
  const name = budget ? `the disruption budget ${budget.name}` : 'a disruption budget';
  return {
    title: `${node ? `Draining ${node}` : 'A drain'} is blocked by ${name}`,
    summary: `${describeSubject(first.pod)} could not be evicted: ${name} (PodDisruptionBudget) allows no disruption.`,
    identity: [budget?.name ?? ''],
    facts: { node, pod: first.pod.name, budget: budget?.name ?? null },
    evidence: [cite(first, `The eviction is refused, as ${plural(refusals.length, 'line')} tell`)],
    nextSteps: ['Loosen or remove the budget, or run enough ready replicas that one may go.'],
    subjects: [budget ?? { ...first.pod, kind: 'PodDisruptionBudget', name: '' }].filter(
      (each) => each.name,
    ),
    affects: node ? [{ kind: 'Node', namespace: null, name: node, cluster: pod.cluster }] : [],
    range: range && wentInTheEnd ? { from: range.from, to: Math.max(range.to, deleted) } : range,
    ending: wentInTheEnd ? 'removed' : gotPast ? 'recovered' : 'unknown',
    silenceSec: RETRY_SEC,
    commonplace: true,
    explains: 'by-symptom',
    symptoms: [
      {
        patterns: [/disruption budget|\bdrain|\bevict/i],
        shows: 'a drain that did not finish',
        seenBy: 'anyone',
      },
      {
        patterns: [
          /\b(?:mcp|(?:machine ?config|node|agent)? ?pools?|machine ?(?:deployment|set)s?)\b[^\n]{0,120}\b(?:updat|upgrad|roll)/i,
          /timed? ?out|deadline/i,
        ],
        shows: 'nodes that were not updated in time',
        seenBy: 'anyone',
      },
    ],
    triggers: budget ? [{ did: `left ${describeSubject(budget)}`, object: budget }] : [],
  };
}

async function findBudget(
  subject: Subject,
  pod: ClusterObject | null,
  cluster: Cluster,
): Promise<ClusterObject | undefined> {
  const namespace = pod?.namespace ?? subject.namespace;
  const budgets = namespace ? await cluster.list('PodDisruptionBudget', namespace) : [];
  const labels = pod && (await lastWith(pod, 'metadata', 'labels'))?.body.metadata.labels;
  for (const budget of budgets) {
    const selector = valueAt((await budget.snapshot())?.body, 'spec', 'selector', 'matchLabels');
    if (selector && labels && selects(selector, labels)) return budget;
  }
  return budgets.length === 1 ? budgets[0] : undefined;
}
