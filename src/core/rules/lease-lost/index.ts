import { plannedChanges } from '../../cluster/planned-changes';
import { workloadName } from '../../cluster/identity/generated-names';
import { citeEach, pointAt } from '../../model/cite';
import { groupBy, splitAtGaps, uniqueBy } from '../../model/collections';
import type { Fault } from '../../model/faults';
import { during } from '../../model/query-text';
import { firstRows } from '../../model/sections';
import type { Subject } from '../../model/subjects';
import { messageTemplate } from '../../model/template';
import { joinWords, plural, shorten } from '../../model/text';
import { formatClock, toIso } from '../../model/time';
import type { Rule } from '../rule';
import { findLosses, type Loss, RENEW_DEADLINE_MS, RENEWAL_PHRASES } from './losses';

const ONE_INCIDENT_MS = 60_000;
const MAX_CITED = 6;
const MAX_ROWS = 50;
const MAX_NAMES_LENGTH = 45;
const CONTROL_PLANE_POD =
  /^(?:openshift-)?kube-(?:apiserver|scheduler|controller-manager)-(?!operator)/;

export const leaseLostRule: Rule = {
  name: 'lease-lost',
  phrases: RENEWAL_PHRASES,
  async run(context) {
    const losses = await findLosses(context);
    if (losses.length === 0) return [];
    const isPlanned = await plannedChanges(context);
    return [...groupBy(losses, ({ time }) => isPlanned(time))].flatMap(([routine, some]) => {
      const incidents = routine ? [some] : splitAtGaps(some, ({ time }) => time, ONE_INCIDENT_MS);
      return incidents.map((incident) => describeLosses(incident, routine));
    });
  },
};

function holderName({ lease, holder }: Loss): string {
  const { pod, node, container, unit, program, file } = holder;
  // A static pod's sidecars hold leases of their own.
  if (pod && container && CONTROL_PLANE_POD.test(pod) && !pod.includes(container)) return container;
  const name = unit ?? (pod ? workloadName({ name: pod, node }) : null) ?? lease?.name ?? program;
  return (name ?? file.replace(/^.*[/!]/, '')).replace(/^snap\.|(?:\.daemon)?\.service$/g, '');
}

function involved({ lease, holder: { pod, namespace, unit, node } }: Loss): Subject[] {
  const subjects: Subject[] = lease ? [lease] : [];
  if (pod) return [{ kind: 'Pod', namespace: namespace ?? null, name: pod }, ...subjects];
  return unit ? [{ kind: 'Unit', namespace: null, name: unit, node }, ...subjects] : subjects;
}

function describeLosses(losses: Loss[], routine: boolean): Fault {
  const holders = [...new Set(losses.map(holderName))];
  const who =
    holders.length > 1 && joinWords(holders).length > MAX_NAMES_LENGTH
      ? `${holders[0]} and ${plural(holders.length - 1, 'other')}`
      : joinWords(holders);
  const lost = `${who} lost ${holders.length > 1 ? 'their leases' : 'its lease'}`;
  const times = losses.length > holders.length ? ` ${plural(losses.length, 'time')}` : '';
  const cutOff = losses.filter((loss) => loss.apiError).length;
  const apiError = cutOff === losses.length ? losses[0]!.apiError : null;
  const because =
    apiError?.cause === 'certificate'
      ? `the API server’s certificate ${apiError.problem}`
      : 'the API server was unreachable';
  const why = apiError
    ? `, because ${because} until the time to renew ran out`
    : ` after failing to renew in time${cutOff > 0 ? `; ${cutOff} could not use the API at all` : ''}`;
  const range = { from: losses[0]!.time, to: losses.at(-1)!.time };
  const [first, last] = [formatClock(range.from), formatClock(range.to)];
  const cause = apiError?.cause ?? 'lease-lost';
  return {
    title: routine
      ? `${lost} while the cluster was set up or rolled out`
      : `${lost}${apiError ? ` while ${because}` : ''}`,
    summary: `${lost}${times} ${first === last ? `at ${first}` : `between ${first} and ${last}`}${why}.`,
    identity: routine ? ['routine'] : [cause, ...new Set(holders.map(messageTemplate).sort())],
    facts: {
      cause,
      losses: losses.map(({ lease, holder: { unit, pod, node }, time }) => ({
        lease: lease && `${lease.namespace}/${lease.name}`,
        ...{ unit: unit ?? null, pod: pod ?? null, node: node ?? null, time: toIso(time) },
      })),
    },
    evidence: losses.slice(0, MAX_CITED).flatMap((loss) =>
      citeEach([
        [loss.lost, `${holderName(loss)} gives up`],
        [loss.error, 'It could not renew the lease'],
      ]),
    ),
    nextSteps: [
      apiError
        ? 'Shorten or avoid the outage. A controller exits when it loses its lease, and drops the work in hand.'
        : 'Look for a slow API server or etcd, or a starved node, at that time.',
    ],
    subjects: uniqueBy(losses.flatMap(involved), (subject) => JSON.stringify(subject)),
    range,
    periods: losses.map(({ time }) => ({ from: time, to: time })),
    ending: 'recovered',
    weight: routine ? 'routine' : 'serious',
    complaint: losses.flatMap(({ error }) =>
      error ? { text: error.message, time: error.time } : [],
    ),
    certainty: apiError
      ? { level: 'high', reason: 'The failed renewals name the API as their target.' }
      : { level: 'medium', reason: 'The loss is logged, but not a clear reason for it.' },
    unknowns: apiError
      ? []
      : ['Why the renewals failed. The API server’s and etcd’s logs would show it.'],
    sections: [
      firstRows(
        {
          title: 'Lost leases',
          columns: ['Time', 'Holder', 'Lease', 'Error'],
          rows: losses.map((loss) => ({
            cells: [
              formatClock(loss.time),
              holderName(loss),
              loss.lease?.name ?? 'unknown',
              loss.apiError?.problem ?? shorten(loss.error?.message.split(': ').at(-1) ?? '', 80),
            ],
            at: pointAt(loss.lost),
          })),
        },
        MAX_ROWS,
      ),
    ],
    spans: losses.map((loss) => ({
      ...{ group: 'outages', lane: 'Lost leases', label: holderName(loss) },
      ...{ from: loss.time, to: null, tone: 'warning', at: pointAt(loss.lost) },
    })),
    queries: [
      {
        label: 'Leader election before the loss',
        query: `leaderelection ${during({ from: range.from - RENEW_DEADLINE_MS, to: range.to })}`,
      },
    ],
  };
}
