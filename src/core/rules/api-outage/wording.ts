import type { ApiServer } from '../../cluster/api-servers';
import { cite, citeEach } from '../../model/cite';
import { sum, uniqueBy } from '../../model/collections';
import type { Fault } from '../../model/faults';
import type { Evidence } from '../../model/findings';
import { messageTemplate } from '../../model/template';
import { formatSeconds, joinWords, plural } from '../../model/text';
import { formatClock } from '../../model/time';
import { type Outage, writerName } from './outages';

type Wording = Omit<Fault, 'facts' | 'subjects' | 'range' | 'ending'>;

const MAX_LISTED = 4;
const SOON_MS = 120_000;
const STOP_LABELS = {
  stopped: 'The API server stops',
  killed: 'The API server stops',
  crashed: 'The API server exits unasked',
  unknown: 'This API server’s log ends without a shutdown',
};

/** `outages` are of one kind, and in time order. */
export function wordOutages(outages: Outage[], servers: ApiServer[]): Wording {
  const { kind } = outages[0]!;
  if (kind === 'restart') return wordRestarts(outages);
  return kind === 'refused' ? wordRefusals(outages) : wordCertificate(outages, servers);
}

export function formatLength(milliseconds: number): string {
  return formatSeconds(Math.round(milliseconds / 1000));
}

function listTimes(outages: Outage[]): string {
  const times = outages.slice(0, MAX_LISTED).map(({ from, to }) => {
    if (to === null) return `from ${formatClock(from)} on`;
    if (to - from < 1000) return `at ${formatClock(from)}`;
    return `from ${formatClock(from)} to ${formatClock(to)}`;
  });
  const more = outages.length - MAX_LISTED;
  return joinWords(more > 0 ? [...times, plural(more, 'more time')] : times);
}

function citeClients(outages: Outage[], what: string): Evidence[] {
  const records = outages.flatMap(({ complaints }) => complaints.map(({ record }) => record));
  return uniqueBy(records, writerName)
    .slice(0, MAX_LISTED)
    .map((record) => cite(record, `${writerName(record)} ${what}`));
}

function wordRestarts(outages: Outage[]): Wording {
  const node = outages[0]!.server?.node;
  const subject = node ? `API server on ${node}` : 'API server';
  const downtimes = outages.flatMap(({ downtime }) => downtime ?? []);
  const total = formatLength(sum(outages.map(({ from, to }) => (to ?? from) - from)));
  const isOpen = outages.some(({ to }) => to === null);
  const isEstimated = downtimes.some(({ estimated }) => estimated);
  const length = `${isOpen ? 'at least ' : isEstimated ? 'about ' : ''}${total}`;
  const once = isOpen ? 'stopped' : `was down for ${length}`;
  const times = outages.length === 2 ? 'twice' : `${outages.length} times`;
  const clients = citeClients(outages, 'is refused');
  const crashed = downtimes.some(({ how }) => how === 'crashed' || how === 'unknown');
  return {
    title: `${subject} ${outages.length === 1 ? once : `stopped ${times}, for ${length} in all`}`,
    summary: `The ${subject} did not listen ${listTimes(outages)}${clients.length > 0 ? ', and clients were refused' : ''}.`,
    identity: ['restart', crashed ? 'crashed' : 'stopped'],
    evidence: [
      ...downtimes.slice(-MAX_LISTED).flatMap(({ down, up, kill, how }) =>
        citeEach([
          [down, STOP_LABELS[how]],
          [kill, 'The stop times out, so systemd kills it'],
          [up, 'It is back'],
        ]),
      ),
      ...clients,
    ],
    certainty: isEstimated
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

function wordRefusals(outages: Outage[]): Wording {
  const targets = new Set(outages.flatMap(({ complaints }) => complaints.map((c) => c.target)));
  const { routine } = outages[0]!;
  const when = outages.length > 1 ? ` in ${outages.length} periods` : '';
  return {
    title: `Clients could not reach the API server${routine ? ' during start-up or a rollout' : when}`,
    summary: `Connections to ${joinWords([...targets].slice(0, MAX_LISTED))} were refused ${listTimes(outages)}.`,
    identity: [routine ? 'routine' : 'refused'],
    evidence: citeClients(outages, 'is refused'),
    certainty: { level: 'medium', reason: 'Only clients tell of it, so the times are estimates.' },
    nextSteps: routine ? [] : ['Check whether the API server, or the way to it, was down then.'],
    unknowns: [
      'Whether the server was down or only the way to it. The kube-apiserver log of that time would settle it.',
    ],
  };
}

function wordCertificate(outages: Outage[], servers: ApiServer[]): Wording {
  const { from, complaints, rejections = [] } = outages[0]!;
  const { problem } = complaints[0]!;
  const isSoonBefore = (time: number | null): boolean =>
    time !== null && time <= from + 1000 && time >= from - SOON_MS;
  const restart = servers.flatMap((s) => s.downtimes).findLast(({ to }) => isSoonBefore(to));
  const reload = servers.flatMap((s) => s.reloads).findLast(({ time }) => isSoonBefore(time));
  const after = restart ? `, after the API server’s restart at ${formatClock(restart.from)}` : '';
  return {
    title: `The API server’s certificate ${problem}`,
    summary: `Clients rejected the certificate ${listTimes(outages)}${after}: it ${problem}.`,
    identity: ['certificate', messageTemplate(problem).replace(/ cover .*/, ' cover')],
    evidence: [
      ...citeClients(outages, 'rejects the certificate'),
      ...citeEach([
        [restart?.up, 'The API server is back from a restart just before'],
        [reload, 'The API server loads a new certificate'],
        [rejections[0], 'The server sees the first rejection'],
        [rejections.at(-1), 'The server sees the last rejection'],
      ]),
    ],
    certainty: { level: 'high', reason: 'The client names the API and what was wrong.' },
    nextSteps: [
      problem.startsWith('did not cover')
        ? 'Issue a certificate with the new name or address before clients are pointed at it.'
        : 'Compare the serving certificate with the client’s CA bundle and clock.',
    ],
  };
}
