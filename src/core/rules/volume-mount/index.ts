import {
  awaitsConfig,
  type Complaint,
  findTroubles,
  type Trouble,
  wasSetUp,
} from '../../cluster/health';
import type { Fault } from '../../model/faults';
import { messageTemplate } from '../../model/template';
import type { Rule } from '../rule';
import {
  kubectlArguments,
  namePods,
  nameWorkloads,
  quoted,
  troubleFault,
} from '../shared/trouble-fault';

const REASONS = new Set(['FailedMount', 'FailedAttachVolume', 'FailedMapVolume']);
/** The kubelet's summary, which follows any of the others. */
const GAVE_UP = /Unable to (?:attach or )?mount volumes|unmounted volumes=/;
/** The kubelet has not yet begun to watch the object, or has stopped. */
const UNWATCHED = /not registered$/;
const VOLUME = /for volume \\*"([^"\\]+)/;

export const volumeMountRule: Rule = {
  name: 'volume-mount',
  async run({ cluster }) {
    const troubles = await findTroubles(await cluster.suspects('Pod'), {
      classify: ({ reason, message }) =>
        REASONS.has(reason) && !awaitsConfig(message) && !UNWATCHED.test(message) ? '' : null,
      cured: wasSetUp,
      fromBirth: true,
    });
    return Promise.all(troubles.map(describe));
  },
};

async function describe(trouble: Trouble): Promise<Fault> {
  const specific = trouble.complaints.findLast(({ message }) => !GAVE_UP.test(message));
  const telling: Complaint = specific ?? trouble.complaints.at(-1)!;
  const volume = VOLUME.exec(telling.message)?.[1] ?? null;
  const verb = telling.reason === 'FailedAttachVolume' ? 'attach' : 'mount';
  const what = volume ? `the volume ${volume}` : 'its volumes';
  const isShared = telling.message.includes('Multi-Attach');
  const needs = await telling.object.needs();
  const claims = needs.filter(({ kind }) => kind === 'claim').map(({ target }) => target);
  return {
    ...troubleFault(trouble, telling, `The ${verb} fails`),
    title: `${nameWorkloads(trouble)} cannot ${verb} ${what}`,
    summary: `${namePods(trouble.objects)} cannot ${verb} ${what}: ${quoted(telling.message, 320)}.`,
    identity: [trouble.workloads[0]!.name, messageTemplate(telling.message)],
    facts: { volume, step: verb, pods: trouble.objects.length },
    nextSteps: [
      isShared
        ? 'The volume is still attached to another node. Stop the pod that holds it first, or use the Recreate strategy.'
        : `Check the volume's source and driver: kubectl describe ${kubectlArguments(telling.object)}.`,
    ],
    explains: specific ? 'fully' : 'vaguely',
    dependsOn: specific ? claims : [telling.object, ...claims],
  };
}
