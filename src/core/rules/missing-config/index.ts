import type { Cluster } from '../../cluster';
import {
  findDeletion,
  findTroubles,
  parseMissing,
  wasSetUp,
  wasStarted,
} from '../../cluster/health';
import type { Complaint, Trouble } from '../../cluster/health';
import type { Fault } from '../../model/faults';
import { describeSubject, type Subject } from '../../model/subjects';
import { joinWords } from '../../model/text';
import type { Rule } from '../rule';
import { triggeredBy, nameWorkloads, quoted, troubleFault } from '../shared/trouble-fault';

export const missingConfigRule: Rule = {
  name: 'missing-config',
  async run({ cluster }) {
    const pods = await cluster.suspects('Pod');
    const classify = (isWanted: (complaint: Complaint) => boolean) => (complaint: Complaint) => {
      const missing = isWanted(complaint) && parseMissing(complaint.message);
      return missing ? JSON.stringify(missing) : null;
    };
    const isMount = ({ message }: Complaint): boolean => message.includes('MountVolume');
    const isEnvironment = (complaint: Complaint): boolean =>
      !isMount(complaint) && /^(?:Failed|CreateContainerConfigError)$/.test(complaint.reason);
    const troubles = [
      ...(await findTroubles(pods, {
        classify: classify(isMount),
        cured: wasSetUp,
        fromBirth: true,
      })),
      ...(await findTroubles(pods, {
        classify: classify(isEnvironment),
        cured: wasStarted,
        fromBirth: true,
      })),
    ];
    return Promise.all(troubles.map((trouble) => describe(trouble, cluster)));
  },
};

async function describe(trouble: Trouble, cluster: Cluster): Promise<Fault> {
  const telling = trouble.complaints.at(-1)!;
  const { kind, name, key } = parseMissing(telling.message)!;
  const { namespace, cluster: home } = telling.object;
  const target: Subject | null = name ? { kind, namespace, name, cluster: home } : null;
  const whole = name ? `${kind} ${name}` : `a ${kind}`;
  const what = key ? `the key ${key} of ${whole}` : whole;
  const fault = troubleFault(trouble, telling, `${what} is not found`);

  const before = target && !key ? await cluster.find(target, trouble.range?.from) : null;
  const deletion = before && (await findDeletion(before));
  const wasDeleted = deletion && deletion.time <= (telling.last ?? Infinity);
  const others = key || wasDeleted ? [] : await cluster.list(kind, namespace ?? undefined);
  const near = others
    .map((other) => other.name)
    .filter((other) => other !== name && resembles(other, name ?? ''));
  const history = wasDeleted
    ? ` ${deletion.user} had deleted it.`
    : near.length > 0
      ? ` The namespace does have ${joinWords(near.slice(0, 3))}.`
      : '';
  return {
    ...fault,
    title: `${nameWorkloads(trouble)} needs ${what}, which is missing`,
    summary: `${describeSubject(telling.object)} is held up because ${what} does not exist: ${quoted(telling.message)}.${history}`,
    identity: [trouble.workloads[0]!.name, kind, name ?? '', key ?? ''],
    facts: { kind, namespace, name, key, deletedBy: wasDeleted ? deletion.user : null },
    nextSteps: [`Create ${what} before the workload, or correct the name that the workload uses.`],
    complaint: { text: telling.message, time: telling.last },
    triggers: wasDeleted ? [triggeredBy(deletion, `deleted ${whole}`, target!)] : [],
    hints: [{ kind: 'literal', text: key ?? name!, message: `${what} did not exist` }],
  };
}

function resembles(a: string, b: string): boolean {
  return a.split(/[-.]/)[0] === b.split(/[-.]/)[0];
}
