import type { ClusterObject } from '../../cluster';
import { lastWords } from '../../cluster/containers';
import {
  awaitsConfig,
  containerStatuses,
  findPodSpec,
  findTroubles,
  isBackingOff,
} from '../../cluster/health';
import { lastWith, listComplaints, wasReady, wasStarted, type Trouble } from '../../cluster/health';
import { cite } from '../../model/cite';
import { listAt, numberAt, stringAt, valueAt } from '../../model/collections';
import type { Fault } from '../../model/faults';
import { isSystemNamespace } from '../../model/namespaces';
import { describeSubject } from '../../model/subjects';
import type { Rule, RuleContext } from '../rule';
import {
  logsCommand,
  nameWorkloads,
  quoted,
  triggeredByDefaultLimit,
  troubleFault,
  weighCronJob,
} from '../shared/trouble-fault';

const NO_START =
  /^(?:CreateContainer(?:Config)?Error|RunContainerError|StartError|ContainerCannotRun)$/;
const FAILED_HOOK = /^(?:FailedPostStartHook|PostStartHookError)$/;
const NO_IMAGE = /^Error: (?:Err)?Image|InvalidImageName/i;
const STOPPED_FROM_OUTSIDE =
  /^(?:Evicted|Preempt\w+|TaintManagerEviction|TerminationByKubelet|EvictionByEvictionAPI|DeletionBy\w+)$/;

export const failedContainerRule: Rule = {
  name: 'failed-container',
  async run(context) {
    const { cluster } = context;
    const pods: ClusterObject[] = [];
    for (const pod of await cluster.suspects('Pod')) {
      const wasStopped = (await listComplaints(pod)).some(({ reason }) =>
        STOPPED_FROM_OUTSIDE.test(reason),
      );
      if (!wasStopped && !(await isBackingOff(pod)) && !(await wasRetried(pod))) pods.push(pod);
    }
    const unstarted = await findTroubles(pods, {
      classify: ({ reason, message }) => {
        const fails =
          NO_START.test(reason) || (reason === 'Failed' && message.startsWith('Error: '));
        return fails && !NO_IMAGE.test(message) && !awaitsConfig(message) ? '' : null;
      },
      cured: wasStarted,
      fromBirth: true,
    });
    // The container starts before its hook runs.
    const unhooked = await findTroubles(pods, {
      classify: ({ reason }) => (FAILED_HOOK.test(reason) ? '' : null),
      cured: wasReady,
      fromBirth: true,
    });
    const exited = await findTroubles(pods, {
      classify: ({ reason }) => (reason === 'OOMKilled' || reason === 'Error' ? reason : null),
      cured: wasReady,
    });
    const exits = await Promise.all(exited.map((trouble) => describeExit(trouble, context)));
    return [
      ...[...unstarted, ...unhooked].map(describeStart),
      ...exits.flatMap((fault) => fault ?? []),
    ];
  },
};

/** A Job's failed pods stay on after another has done the work. */
async function wasRetried(pod: ClusterObject): Promise<boolean> {
  const [job] = await pod.owners();
  const body = job?.kind === 'Job' ? (await lastWith(job, 'status', 'succeeded'))?.body : undefined;
  const succeeded = numberAt(body, 'status', 'succeeded') ?? 0;
  return succeeded >= (numberAt(body, 'spec', 'completions') ?? 1);
}

function describeStart(trouble: Trouble): Fault {
  const telling =
    trouble.complaints.findLast(({ message }) => message) ?? trouble.complaints.at(-1)!;
  const why = telling.message.split(/container process: |container init: |^Error: /).at(-1);
  return {
    ...troubleFault(trouble, telling, 'The container cannot start'),
    title: `${nameWorkloads(trouble)} cannot start its container`,
    summary: `The runtime cannot start ${nameContainer(telling.container)} of ${describeSubject(telling.object)}: ${quoted(why || telling.reason)}.`,
    identity: [trouble.workloads[0]!.name, 'cannot-start'],
    facts: {
      cause: 'cannot-start',
      container: telling.container,
      exitCode: null,
      memoryLimit: null,
    },
    nextSteps: ["Check the container's command, user and mounts against what the image holds."],
    // A table's row gives the state alone, which a missing Secret or key would explain.
    explains: telling.message ? 'fully' : 'vaguely',
    dependsOn: telling.message ? [] : [telling.object],
  };
}

async function describeExit(trouble: Trouble, context: RuleContext): Promise<Fault | null> {
  const telling = trouble.complaints.at(-1)!;
  const { object: pod, container } = telling;
  const isMine = (each: unknown): boolean => !container || stringAt(each, 'name') === container;
  const seen = (await pod.snapshots()).filter(({ file }) => file === telling.file);
  const { body } = seen.find(({ line }) => line === telling.line) ?? seen.at(-1)!;
  const exitCode = valueAt(containerStatuses(body).find(isMine), 'state', 'terminated', 'exitCode');
  const isOom = trouble.key === 'OOMKilled';
  // Deletion stops a container with a signal, which its status calls an error.
  if (!isOom && body.metadata.deletionTimestamp) return null;

  const spec = await findPodSpec(pod);
  const isInit = listAt(body, 'status', 'initContainerStatuses').some(isMine);
  const settings = listAt(spec, isInit ? 'initContainers' : 'containers').find(isMine);
  const memoryLimit = stringAt(settings, 'resources', 'limits', 'memory') ?? null;
  const words = isOom ? undefined : await lastWords(pod, container, context);
  const said = words?.message ?? telling.message;
  const who = nameContainer(container, isInit);
  const code = typeof exitCode === 'number' ? exitCode : null;
  const what = isOom
    ? `ran out of memory (OOMKilled)${memoryLimit ? ` at its limit of ${memoryLimit}` : ''}`
    : said.includes('exec format error')
      ? "was built for another architecture than the node's"
      : `failed${code === null ? '' : ` with exit code ${code}`}`;
  const fault = troubleFault(trouble, telling, `The container ${what}`);
  // The cluster's own one-off pods, such as installers, are tried again under another name.
  const isOneOff = trouble.workloads[0] === pod && isSystemNamespace(pod.namespace ?? '');
  return {
    ...fault,
    title: `${nameWorkloads(trouble)}: ${who} ${what}`,
    summary: `In ${describeSubject(pod)}, ${who} ${what}${said && `: ${quoted(said)}`}.`,
    identity: [trouble.workloads[0]!.name, trouble.key],
    facts: { cause: isOom ? 'oom' : 'exited', container, exitCode: code, memoryLimit },
    evidence: [...(words ? [cite(words, 'Its last error')] : []), ...fault.evidence],
    nextSteps: [
      isOom
        ? "Raise the container's memory limit, or make it use less."
        : `Read its log: ${logsCommand(pod)}${container ? ` -c ${container}` : ''}.`,
    ],
    weight: isOneOff ? 'routine' : fault.weight,
    ...weighCronJob(trouble),
    triggers: isOom ? await triggeredByDefaultLimit(pod, context.cluster) : [],
    dependsOn: said || isOom ? [] : [pod],
    complaint: said ? { text: said, time: words?.time ?? telling.first } : undefined,
  };
}

function nameContainer(name: string | null, isInit = false): string {
  return `the ${isInit ? 'init ' : ''}container${name ? ` ${name}` : ''}`;
}
