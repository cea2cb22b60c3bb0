import { groupBy } from '../../../model/collections';
import type { FindingDraft } from '../../../model/findings';
import { during } from '../../../model/query-text';
import { templateOf } from '../../../model/template';
import { joinWords, plural, shorten } from '../../../model/text';
import { formatClock, toIso } from '../../../model/time';
import { cite, type Rule } from '../../unported';
import { workloadOf } from '../pod-names';
import { strongest, writerOf } from '../records';
import { type LeaseLoss, leaseLosses, LOCK_PHRASES, LOSS_PHRASES, RENEW_DEADLINE } from './find';

export const leaseRule: Rule = {
  name: 'lease-lost',
  description: 'Controllers and systemd units that could not renew their leader lease.',
  phrases: [...LOSS_PHRASES, ...LOCK_PHRASES],
  async run(context) {
    const losses = await context.shared(leaseLosses);
    return Array.from(groupBy(losses, ({ key }) => key).values(), draftOf);
  },
};

function holderOf({ lease, lost }: LeaseLoss): string {
  const { pod, node, container } = lost;
  const workload = pod ? workloadOf({ pod, node }) : undefined;
  // A static pod's sidecars hold leases of their own.
  const isStatic =
    !!pod &&
    /^(?:openshift-)?kube-(?:apiserver|scheduler|controller-manager)-(?!operator)/.test(pod);
  const sidecar = isStatic && container && !pod.includes(container) ? container : undefined;
  const name = lost.unit ?? sidecar ?? workload ?? lease?.replace(/^.*\//, '') ?? writerOf(lost);
  return name.replace(/^snap\.|(?:\.daemon)?\.service$/g, '');
}

function draftOf(losses: LeaseLoss[]): FindingDraft {
  const { key, time } = losses[0]!;
  const holders = [...new Set(losses.map(holderOf))];
  const named = joinWords(holders);
  const who =
    holders.length > 1 && named.length > 45
      ? `${holders[0]} and ${plural(holders.length - 1, 'other')}`
      : named;
  const lost = `${who} lost ${holders.length > 1 ? 'their leases' : 'its lease'}`;
  const cutOff = losses.filter((loss) => loss.fault);
  const { fault = null, outage } = cutOff.length === losses.length ? losses[0]! : {};
  const some = cutOff.length > 0 ? `; ${cutOff.length} could not use the API at all` : '';
  const because =
    fault?.cause === 'certificate'
      ? `the API server’s certificate ${fault.problem}`
      : `the API server was ${outage?.server ? 'down' : 'unreachable'}`;
  const range = { from: time, to: losses.at(-1)!.time };
  const [first, last] = [formatClock(range.from), formatClock(range.to)];
  const when = first === last ? `at ${first}` : `between ${first} and ${last}`;
  return {
    key,
    causedByKeys: losses.flatMap((loss) => loss.outage?.key ?? []),
    severity: 'warning',
    title: fault ? `${lost} while ${because}` : lost,
    summary: `${lost} ${when}${fault ? `, because ${because} until the time to renew ran out` : ` after failing to renew in time${some}`}.`,
    identity: [fault?.cause ?? 'lease-lost', ...new Set(holders.map(templateOf).sort())],
    facts: {
      cause: fault?.cause ?? 'lease-lost',
      losses: losses.map(({ lease, lost: { unit, pod, node }, time: at }) => ({
        lease,
        unit: unit ?? null,
        pod: pod ?? null,
        node: node ?? null,
        time: toIso(at),
      })),
    },
    evidence: strongest(
      losses.flatMap((loss) => [
        cite(loss.lost, `${holderOf(loss)} gives up`),
        loss.error && cite(loss.error, 'It could not renew the lease'),
      ]),
    ),
    confidence: fault
      ? { level: 'high', reason: 'The failed renewals name the API as their target.' }
      : { level: 'medium', reason: 'The loss is logged, but not a clear reason for it.' },
    range,
    nextSteps: [
      fault
        ? 'Shorten or avoid the outage. A controller exits when it loses its lease, and drops the work in hand.'
        : 'Look for a slow API server or etcd, or a starved node, at that time.',
    ],
    unknowns: fault
      ? []
      : ['Why the renewals failed. The API server’s and etcd’s logs would show it.'],
    sections: [
      {
        title: 'Lost leases',
        columns: ['Time', 'Holder', 'Lease', 'Error'],
        rows: losses.map((loss) => ({
          cells: [
            formatClock(loss.time),
            holderOf(loss),
            loss.lease ?? 'unknown',
            loss.fault?.problem ?? shorten(loss.error?.message.split(': ').at(-1) ?? '', 80),
          ],
          at: { file: loss.lost.file, line: loss.lost.line },
        })),
      },
    ],
    spans: losses.map((loss) => ({
      group: 'outages',
      lane: 'Lost leases',
      label: holderOf(loss),
      from: loss.time,
      to: null,
      tone: 'warning',
      at: { file: loss.lost.file, line: loss.lost.line },
    })),
    queries: [
      {
        label: 'Leader election before the loss',
        query: `leaderelection ${during({ from: time - RENEW_DEADLINE, to: range.to })}`,
      },
    ],
  };
}
