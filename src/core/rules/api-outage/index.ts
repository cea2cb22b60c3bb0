import {
  type ApiServer,
  KUBE_APISERVER,
  kubeApiServer,
  serverSubject,
} from '../../cluster/api-servers';
import { unitSubject } from '../../cluster/units';
import type { TimelineSpan } from '../../model/charts';
import { pointAt } from '../../model/cite';
import type { Fault } from '../../model/faults';
import type { Section } from '../../model/findings';
import { during, quote } from '../../model/query-text';
import { firstRows } from '../../model/sections';
import type { Subject } from '../../model/subjects';
import { shorten } from '../../model/text';
import { formatClock, toIso } from '../../model/time';
import type { Rule, RuleContext } from '../rule';
import {
  CERTIFICATE_PHRASES,
  findOutages,
  lasts,
  type Outage,
  REFUSAL_PHRASES,
  RETRY_GAP_MS,
  writerName,
} from './outages';
import { LOST_CONNECTION, REJECTED_CERTIFICATE } from './symptoms';
import { formatLength, wordOutages } from './wording';

const MAX_ROWS = 50;
/** A client that is held up learns of an outage this much later. */
const AFTERMATH_MS = 5000;

export const apiOutageRule: Rule = {
  name: 'api-outage',
  phrases: [...REFUSAL_PHRASES, ...CERTIFICATE_PHRASES],
  async run(context) {
    const servers = await context.cluster.apiServers(context.job);
    const lists = await findOutages(context);
    return lists.map((outages) => describeOutages(outages, servers, context));
  },
};

function describeOutages(outages: Outage[], servers: ApiServer[], { store }: RuleContext): Fault {
  const { kind, server } = outages[0]!;
  const periods = outages.map(({ from, to, complaints }) => ({
    from,
    to: to ?? complaints.at(-1)?.time ?? from,
  }));
  const [last, range] = [periods.at(-1)!, { from: periods[0]!.from, to: periods.at(-1)!.to }];
  const isOpen = outages.at(-1)!.to === null;
  // A log that ends at a stop may only mark the cluster's teardown: clients must go on failing.
  const stillDown = isOpen && last.to - last.from > RETRY_GAP_MS && lasts(last.to, store);
  // What only clients saw explains nothing if the one client was the test.
  const isWitnessed =
    !!server ||
    outages.some(({ complaints }) => complaints.some(({ record: r }) => r.pod ?? r.unit));
  const phrase = kind === 'certificate' ? 'x509' : 'connection refused';
  const wording = wordOutages(outages, servers);
  return {
    ...wording,
    facts: {
      ...{ kind, node: server?.node ?? null, unit: server?.unit ?? null, stillDown },
      outages: outages.map(({ from, to, downtime }) => ({
        from: toIso(from),
        to: toIso(to),
        durationSec: to === null ? null : Math.round((to - from) / 1000),
        how: downtime?.how ?? null,
      })),
    },
    subjects: [serverSubject(server ?? kubeApiServer(store, wording.evidence))],
    range,
    periods: periods.map(({ from, to }) => ({ from, to: to + AFTERMATH_MS })),
    ending: stillDown ? 'lasted' : isOpen ? 'unknown' : 'recovered',
    weight: !isWitnessed || outages.every(({ routine }) => routine) ? 'routine' : 'serious',
    explains: 'by-symptom',
    symptoms: isWitnessed ? [kind === 'certificate' ? REJECTED_CERTIFICATE : LOST_CONNECTION] : [],
    dependsOn: server ? runBy(server) : [],
    sections: [firstRows(outageTable(outages), MAX_ROWS)],
    spans: outages.map(outageSpan),
    queries: [{ label: 'What clients logged', query: `${quote(phrase)} ${during(range)}` }],
  };
}

function runBy({ unit, node, cluster }: ApiServer): Subject[] {
  if (unit) return [unitSubject({ unit, host: node, cluster })];
  return node ? [{ kind: 'Pod', namespace: null, name: `${KUBE_APISERVER}-${node}`, cluster }] : [];
}

function outageSpan({ kind, from, to, server, downtime, complaints }: Outage): TimelineSpan {
  const [lane, label] = {
    restart: [
      `API server ${server?.node ?? ''}`.trim(),
      to === null ? 'Stopped' : `Down ${formatLength(to - from)}`,
    ] as const,
    refused: ['API clients', 'Connections refused'] as const,
    certificate: ['API certificate', `Certificate ${complaints[0]?.problem}`] as const,
  }[kind];
  return {
    ...{ group: 'outages', lane, label, from, to: to === from ? null : to },
    tone: kind === 'restart' && complaints.length > 0 ? 'bad' : 'warning',
    estimated: downtime?.estimated ?? true,
    at: pointAt(downtime?.down ?? complaints[0]?.record),
  };
}

function outageTable(outages: Outage[]): Section {
  const rows = outages.map((outage) => {
    const { from, to, complaints } = outage;
    const { at, tone } = outageSpan(outage);
    const clients = [...new Set(complaints.map(({ record }) => writerName(record)))];
    const end = to === null ? ['unknown', 'unknown'] : [formatClock(to), formatLength(to - from)];
    return { cells: [formatClock(from), ...end, shorten(clients.join(', '), 120)], tone, at };
  });
  return { title: 'Outages', columns: ['From', 'To', 'Length', 'Clients that failed'], rows };
}
