import { sum, uniqueBy } from '../../../model/collections';
import type { Evidence, FindingDraft } from '../../../model/findings';
import { templateOf } from '../../../model/template';
import { joinWords, plural } from '../../../model/text';
import { formatClock } from '../../../model/time';
import { cite } from '../../unported';
import { isWithin, SECOND, wholeSeconds, writerOf } from '../records';
import { type ApiHistory, type Outage, outageAt } from './find';

type Words = Pick<
  FindingDraft,
  | 'title'
  | 'summary'
  | 'identity'
  | 'evidence'
  | 'confidence'
  | 'nextSteps'
  | 'unknowns'
  | 'causedByKeys'
>;

const MAX_LISTED = 4;
const SOON = 120 * SECOND;
const STOP_LABELS = {
  stopped: 'The API server stops',
  killed: 'The API server stops',
  crashed: 'The API server exits unasked',
  unknown: 'This API server’s log ends without a shutdown',
};

/** `outages` are of one kind, and in time order. */
export function describeOutages(outages: Outage[], history: ApiHistory): Words {
  const { kind } = outages[0]!;
  if (kind === 'restart') return describeRestarts(outages);
  return kind === 'refused' ? describeRefusals(outages) : describeCertificate(outages, history);
}

function listTimes(outages: Outage[]): string {
  const times = outages.slice(0, MAX_LISTED).map(({ from, to }) => {
    if (to === null) return `from ${formatClock(from)} on`;
    if (to - from < SECOND) return `at ${formatClock(from)}`;
    return `from ${formatClock(from)} to ${formatClock(to)}`;
  });
  const more = outages.length - MAX_LISTED;
  return joinWords(more > 0 ? [...times, plural(more, 'more time')] : times);
}

function citeClients(outages: Outage[], what: string): Evidence[] {
  const records = outages.flatMap(({ complaints }) => complaints.map(({ record }) => record));
  return uniqueBy(records, writerOf)
    .slice(0, MAX_LISTED)
    .map((record) => cite(record, `${writerOf(record)} ${what}`));
}

function describeRestarts(outages: Outage[]): Words {
  const node = outages[0]!.server?.node;
  const subject = node ? `API server on ${node}` : 'API server';
  const downtimes = outages.flatMap(({ downtime }) => downtime ?? []);
  const total = wholeSeconds(sum(outages.map(({ from, to }) => (to ?? from) - from)));
  const isOpen = outages.some(({ to }) => to === null);
  const isEstimated = downtimes.some(({ estimated }) => estimated);
  const length = `${isOpen ? 'at least ' : isEstimated ? 'about ' : ''}${total}`;
  const once = isOpen ? 'stopped' : `was down for ${length}`;
  const clients = citeClients(outages, 'is refused');
  const crashed = downtimes.some(({ how }) => how === 'crashed' || how === 'unknown');
  return {
    title: `${subject} ${outages.length === 1 ? once : `stopped ${outages.length === 2 ? 'twice' : `${outages.length} times`}, for ${length} in all`}`,
    summary: `The ${subject} did not listen ${listTimes(outages)}${clients.length > 0 ? ', and clients were refused' : ''}.`,
    identity: ['restart', crashed ? 'crashed' : 'stopped'],
    evidence: [
      ...downtimes
        .slice(-MAX_LISTED)
        .flatMap(({ down, up, kill, how }) => [
          cite(down, STOP_LABELS[how]),
          ...(kill ? [cite(kill, 'The stop times out, so systemd kills it')] : []),
          ...(up ? [cite(up, 'It is back')] : []),
        ]),
      ...clients,
    ],
    confidence: isEstimated
      ? { level: 'medium', reason: 'The log lacks a line at one end, so the times are estimates.' }
      : { level: 'high', reason: 'The server’s own log or its journal records each stop.' },
    nextSteps: [
      crashed
        ? 'Read the end of the server’s log before each exit.'
        : 'Find what restarted it. A change to its flags or certificates usually does.',
      'After a restart, wait for the controllers as well: 10 s without the API costs them their leases.',
    ],
    unknowns: isOpen ? ['When it came back. The server’s next log would show it.'] : [],
  };
}

function describeRefusals(outages: Outage[]): Words {
  const targets = new Set(outages.flatMap(({ complaints }) => complaints.map((c) => c.target)));
  const where = joinWords([...targets].slice(0, MAX_LISTED));
  return {
    title: `Clients could not reach the API server${outages.length > 1 ? ` in ${outages.length} periods` : ''}`,
    summary: `Connections to ${where} were refused ${listTimes(outages)}.`,
    identity: ['refused'],
    evidence: citeClients(outages, 'is refused'),
    confidence: { level: 'medium', reason: 'Only clients tell of it, so the times are estimates.' },
    nextSteps: ['Check whether the API server was up yet: this is normal while a cluster starts.'],
    unknowns: [
      'Whether the server was down or only the way to it. The kube-apiserver log of that time would settle it.',
    ],
  };
}

function describeCertificate(outages: Outage[], history: ApiHistory): Words {
  const { from, complaints } = outages[0]!;
  const { problem } = complaints[0]!;
  const to = outages.at(-1)!.to ?? from;
  const restart = outageAt(history, from, 'api-unreachable');
  const up = restart?.downtime?.up;
  const reloads = history.servers
    .flatMap((server) => server.reloads)
    .filter(({ time }) => isWithin(time, from - SOON, to + SOON));
  const rejections = history.rejections.filter(({ time }) => isWithin(time, from, to));
  return {
    title: `The API server’s certificate ${problem}`,
    summary: `Clients rejected the certificate ${listTimes(outages)}${up ? `, after the API server’s restart at ${formatClock(restart.from)}` : ''}: it ${problem}.`,
    identity: ['certificate', templateOf(problem).replace(/ cover .*/, ' cover')],
    evidence: [
      ...citeClients(outages, 'rejects the certificate'),
      ...(up ? [cite(up, 'The API server is back from a restart just before')] : []),
      ...reloads.slice(0, 2).map((line) => cite(line, 'The API server loads a new certificate')),
      ...rejections.slice(0, 1).map((line) => cite(line, 'The server sees the first rejection')),
      ...rejections.slice(-1).map((line) => cite(line, 'The server sees the last rejection')),
    ],
    confidence: { level: 'high', reason: 'The client names the API and what was wrong.' },
    nextSteps: [
      problem.startsWith('did not cover')
        ? 'Issue a certificate with the new name or address before clients are pointed at it.'
        : 'Compare the serving certificate with the client’s CA bundle and clock.',
    ],
    causedByKeys: up ? [restart.key] : [],
  };
}
