import {
  countOutcomes,
  isUneventfulAggregate,
  type LateTraffic,
  lateTraffic,
  serverSubject,
} from '../../cluster/api-servers';
import { pointAt } from '../../model/cite';
import { groupBy } from '../../model/collections';
import type { Fault } from '../../model/faults';
import { plural } from '../../model/text';
import { toIso } from '../../model/time';
import type { Rule } from '../rule';
import { citeMark, describeOutcomes, describeServer, shutdownSpan } from '../shared/api-servers';
import { formatPeriod } from '../shared/page';

const MAX_CITED = 5;

export const aggregatedShutdownsRule: Rule = {
  name: 'aggregated-shutdowns',
  async run(context) {
    const uneventful = (await lateTraffic(context)).filter(isUneventfulAggregate);
    const fleets = groupBy(
      uneventful,
      ({ shutdown: { server } }) => `${server.cluster}/${server.program}`,
    );
    return [...fleets.values()].map(describe);
  },
};

function describe(all: LateTraffic[]): Fault {
  const { cluster, program } = all[0]!.shutdown.server;
  const outcomes = countOutcomes(all.flatMap(({ requests }) => requests));
  const shutdowns = all.map(({ shutdown }) => shutdown);
  const starts = shutdowns.map(({ server: { node, pod }, start }) => ({
    node,
    pod,
    startedAt: toIso(start),
  }));
  const rows = all.map(({ shutdown: { server, start, end, marks }, outcomes }) => ({
    cells: [
      describeServer(server),
      formatPeriod({ from: start, to: end }),
      describeOutcomes(outcomes),
    ],
    at: pointAt(marks[0]),
  }));
  return {
    title: `${program} shut down ${all.length === 1 ? 'once' : plural(all.length, 'time')}`,
    summary: `Its pods stop at every rollout; the run has ${describeOutcomes(outcomes)}.`,
    identity: [program],
    facts: { server: program, outcomes, shutdowns: starts },
    evidence: shutdowns.slice(0, MAX_CITED).flatMap(({ marks }) => citeMark(marks[0])),
    nextSteps: [],
    subjects: [serverSubject({ cluster, program, node: null, pod: null })],
    range: { from: shutdowns[0]!.start, to: Math.max(...shutdowns.map(({ end }) => end)) },
    ending: 'recovered',
    weight: 'routine',
    explains: 'by-symptom',
    sections: [{ title: 'Shutdowns', columns: ['Server', 'When', 'Late requests'], rows }],
    spans: all.map(shutdownSpan),
  };
}
