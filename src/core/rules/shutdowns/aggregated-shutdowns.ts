import { groupBy } from '../../model/collections';
import type { FindingDraft } from '../../model/findings';
import { plural } from '../../model/text';
import { formatClock, toIso } from '../../model/time';
import type { Rule } from '../unported';
import { timelineSpanOf } from './chart';
import { MAX_EVIDENCE } from './evidence';
import { countOutcomes } from './request';
import { at } from './sections';
import { nameOf } from './servers';
import { findStories, isRoutine, type Story } from './story';
import { describeOutcomes } from './wording';

export const aggregatedShutdownsRule: Rule = {
  name: 'aggregated-shutdowns',
  description: 'Lists the uneventful shutdowns of API servers that stand behind kube-apiserver.',
  async run(context) {
    const routine = (await context.shared(findStories)).filter(isRoutine);
    const byServer = groupBy(routine, ({ shutdown }) => shutdown.instance.server);
    return [...byServer].map(([server, stories]) => describe(server, stories));
  },
};

function describe(server: string, stories: Story[]): FindingDraft {
  const outcomes = countOutcomes(stories.flatMap(({ requests }) => requests));
  const shutdowns = stories.map(({ shutdown }) => shutdown);
  return {
    severity: 'info',
    title: `${server} shut down ${stories.length === 1 ? 'once' : plural(stories.length, 'time')}`,
    summary: `Its pods stop at every rollout; the run has ${describeOutcomes(outcomes)}.`,
    identity: [server],
    facts: {
      server,
      outcomes,
      shutdowns: shutdowns.map(({ instance: { node, pod }, start }) => ({
        node,
        pod,
        startedAt: toIso(start),
      })),
    },
    evidence: shutdowns.slice(0, MAX_EVIDENCE).flatMap(({ marks, instance }) =>
      marks.slice(0, 1).map((mark) => ({
        ...at(mark),
        time: mark.time,
        label: `${nameOf(instance)} shut down`,
        excerpt: mark.text,
      })),
    ),
    confidence: { level: 'high', reason: "Each shutdown is in the server's own events or log." },
    range: {
      from: shutdowns.reduce((first, { start }) => Math.min(first, start), Infinity),
      to: shutdowns.reduce((last, { end }) => Math.max(last, end), -Infinity),
    },
    nextSteps: [],
    sections: [
      {
        title: 'Shutdowns',
        columns: ['Server', 'When', 'Late requests'],
        rows: stories.map(({ shutdown: { instance, start, end, marks }, outcomes }) => ({
          cells: [
            nameOf(instance),
            `${formatClock(start)} to ${formatClock(end)}`,
            describeOutcomes(outcomes),
          ],
          at: marks[0] && at(marks[0]),
        })),
      },
    ],
    spans: stories.map(timelineSpanOf),
  };
}
