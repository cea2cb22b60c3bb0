import type { ApiRequest, Cluster, ClusterObject } from '../../cluster';
import {
  findDeletion,
  findEditBefore,
  lastWith,
  listComplaints,
  type Complaint,
  type Trouble,
} from '../../cluster/health';
import { cite } from '../../model/cite';
import type { Fault, Trigger } from '../../model/faults';
import type { Evidence } from '../../model/findings';
import { term } from '../../model/query-text';
import { maskSecrets } from '../../model/secrets';
import { describeSubject, type Subject } from '../../model/subjects';
import { joinWords, plural, shorten } from '../../model/text';
import type { RuleContext } from '../rule';

const MAX_NAMED = 3;
const LACKING = /image pull secrets \(([\w.-]+)|"([a-z\d.-]+)\\*" not found/;
const LIMIT_RANGER = 'kubernetes.io/limit-ranger';
const EVENT_LIFETIME_SEC = 3600;

/** The parts of a fault that follow from a trouble. `telling` is the complaint to cite first. */
export function troubleFault(
  { objects, complaints, range, ending, endsAloud }: Trouble,
  telling: Complaint,
  label: string,
): Pick<
  Fault,
  'subjects' | 'range' | 'ending' | 'silenceSec' | 'weight' | 'commonplace' | 'evidence' | 'queries'
> {
  const { namespace, name } = telling.object;
  const latest = complaints.at(-1)!;
  return {
    subjects: [telling.object, ...objects.filter((object) => object !== telling.object)],
    range,
    ending,
    silenceSec: endsAloud ? EVENT_LIFETIME_SEC : undefined,
    weight: ending === 'lasted' ? 'settling' : 'routine',
    commonplace: ending !== 'lasted',
    evidence: [
      citeComplaint(telling, label),
      citeComplaint(
        latest,
        ending === 'lasted' ? 'Still so when last seen' : 'The last sign of it',
      ),
    ],
    queries: [
      {
        label: `Records of ${name}`,
        query: `${namespace ? `${term('namespace', namespace)} ` : ''}(${term('name', name)} OR ${term('pod', name)})`,
      },
    ],
  };
}

/** A CronJob keeps its last failure, however many runs succeeded since. */
export function weighCronJob({ workloads, ending }: Trouble): Pick<Fault, 'weight'> {
  if (workloads[0]!.kind !== 'CronJob') return {};
  return { weight: ending === 'lasted' ? 'minor' : 'harmless' };
}

function citeComplaint(complaint: Complaint, label: string): Evidence {
  const { file, line, last, reason, message } = complaint;
  return cite({ file, line, time: last, message: message || reason }, label);
}

/** A client's request to change `object`, as what brought a fault about. */
export function triggeredBy(request: ApiRequest, did: string, object: Subject): Trigger {
  const { file, line, user, time, byController } = request;
  return { did, object, time, request: { file, line, user, byController } };
}

/** The edit of a pod's workload or configuration that the pod was made for, as a trigger. */
export async function triggeredByEdit(
  pod: ClusterObject,
  { cluster, store }: RuleContext,
): Promise<Trigger[]> {
  const edit = await findEditBefore(pod, cluster, store);
  return edit ? [triggeredBy(edit, `changed ${describeSubject(edit.target)}`, edit.target)] : [];
}

/** The deletion of something that the kubelet says a pod lacks, as a trigger. */
export async function triggeredByLoss(pod: ClusterObject, cluster: Cluster): Promise<Trigger[]> {
  for (const { message, last } of await listComplaints(pod)) {
    const name = LACKING.exec(message)?.slice(1).find(Boolean);
    for (const object of name ? await cluster.named(name) : []) {
      const deletion = object.namespace === pod.namespace && (await findDeletion(object));
      if (deletion && deletion.time <= (last ?? Infinity)) {
        return [triggeredBy(deletion, `deleted ${describeSubject(object)}`, object)];
      }
    }
  }
  return [];
}

/** The LimitRange that gave a pod the memory limit that it did not ask for, as a trigger. */
export async function triggeredByDefaultLimit(
  pod: ClusterObject,
  cluster: Cluster,
): Promise<Trigger[]> {
  const note = (await lastWith(pod, 'metadata', 'annotations', LIMIT_RANGER))?.body.metadata
    .annotations?.[LIMIT_RANGER];
  const ranges = /memory limit/.test(note ?? '')
    ? await cluster.list('LimitRange', pod.namespace ?? undefined)
    : [];
  if (ranges.length !== 1) return [];
  return [
    { did: `left ${describeSubject(ranges[0]!)}, which set that memory limit`, object: ranges[0] },
  ];
}

/** `Deployment shop/web`, or the first of several. */
export function nameWorkloads({ workloads }: Trouble): string {
  const [first] = workloads;
  if (workloads.length === 1) return describeSubject(first!);
  return `${describeSubject(first!)} and ${plural(workloads.length - 1, 'other')}`;
}

/** `Pod shop/web-1`, `Pods web-1, web-2 and 5 more`. */
export function namePods(pods: readonly Subject[]): string {
  if (pods.length === 1) return describeSubject(pods[0]!);
  const names = pods.slice(0, MAX_NAMED).map(({ name }) => name);
  const more = pods.length - names.length;
  return `Pods ${joinWords(more > 0 ? [...names, `${more} more`] : names)}`;
}

/** A program's message, to end a sentence with. */
export function quoted(message: string, limit = 260): string {
  const text = maskSecrets(message).replace(/^\(combined from similar events\): /, '');
  return `“${shorten(text, limit)}”`;
}

/** The command that prints the logs of a pod, or of a workload's pods. */
export function logsCommand({ kind, namespace, name }: Subject): string {
  const target = kind === 'Pod' ? name : `${kind.toLowerCase()}/${name}`;
  return `kubectl logs ${target}${namespace ? ` -n ${namespace}` : ''}`;
}

/** The arguments that name an object to kubectl. */
export function kubectlArguments({ kind, namespace, name }: Subject): string {
  return `${kind.toLowerCase()} ${name}${namespace ? ` -n ${namespace}` : ''}`;
}
