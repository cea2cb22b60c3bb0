import type { Cluster } from '../../cluster';
import { curedBy, findDeletion, findTroubles, lastWith, type Trouble } from '../../cluster/health';
import { stringAt, sum } from '../../model/collections';
import type { Fault } from '../../model/faults';
import { describeSubject } from '../../model/subjects';
import type { Rule } from '../rule';
import { triggeredBy, kubectlArguments, quoted, troubleFault } from '../shared/trouble-fault';

/** The most telling first. */
const REASONS = ['ProvisioningFailed', 'VolumeMismatch', 'FailedBinding', 'ExternalProvisioning'];
const NO_CLASS = /storageclass\S* \\*"([^"\\]+)\\*" not found/;
const PROVISIONER = /external provisioner ["']([^"']+)/;
/** Every claim waits for its provisioner once or twice. */
const PATIENCE = 3;

export const unboundClaimRule: Rule = {
  name: 'unbound-claim',
  async run({ cluster }) {
    const events = await cluster.events({ reasons: REASONS, kind: 'PersistentVolumeClaim' });
    const troubles = await findTroubles([...new Set(events.map(({ object }) => object))], {
      classify: ({ reason }) => (REASONS.includes(reason) ? '' : null),
      cured: curedBy(['ProvisioningSucceeded'], (body) =>
        stringAt(body, 'status', 'phase') === 'Bound' ? { time: null } : null,
      ),
      fromBirth: true,
    });
    const real = troubles.filter(
      ({ ending, complaints }) =>
        ending === 'lasted' ||
        complaints.some(({ reason }) => reason === 'ProvisioningFailed') ||
        sum(complaints.map(({ count }) => count)) >= PATIENCE,
    );
    return Promise.all(real.map((trouble) => describe(trouble, cluster)));
  },
};

async function describe(trouble: Trouble, cluster: Cluster): Promise<Fault> {
  const telling = REASONS.map((reason) =>
    trouble.complaints.findLast((c) => c.reason === reason),
  ).find(Boolean)!;
  const claim = telling.object;
  const missingClass = NO_CLASS.exec(telling.message)?.[1];
  const provisioner = PROVISIONER.exec(telling.message)?.[1];
  const spec = await lastWith(claim, 'spec', 'storageClassName');
  const storageClass = missingClass ?? stringAt(spec?.body, 'spec', 'storageClassName') ?? null;
  const [cause, why, next] = missingClass
    ? [
        'no-class',
        `the storage class ${missingClass} does not exist`,
        `Create the storage class ${missingClass}, or ask for one that kubectl get storageclass lists.`,
      ]
    : provisioner
      ? [
          'no-provisioner',
          `the provisioner ${provisioner} has made no volume`,
          `Check that the driver ${provisioner} is installed and running.`,
        ]
      : telling.reason === 'ProvisioningFailed'
        ? [
            'provisioning-failed',
            'provisioning fails',
            `Read the provisioner's log, and kubectl describe ${kubectlArguments(claim)}.`,
          ]
        : [
            'no-volume',
            'no volume fits it',
            'Name a storage class in the claim, make one the default, or create a volume that fits.',
          ];

  const fault = troubleFault(trouble, telling, 'The claim gets no volume');
  const object = {
    kind: 'StorageClass',
    namespace: null,
    name: missingClass ?? '',
    cluster: claim.cluster,
  };
  const removed = missingClass ? await cluster.find(object) : null;
  const deletion = removed && (await findDeletion(removed));
  return {
    ...fault,
    title: `Claim ${claim.namespace}/${claim.name} is not bound: ${why}`,
    summary: `${describeSubject(claim)} stays Pending because ${why}: ${quoted(telling.message)}.`,
    identity: [cause, storageClass ?? claim.name],
    facts: { namespace: claim.namespace, claim: claim.name, storageClass, cause },
    nextSteps: [next],
    triggers: deletion
      ? [triggeredBy(deletion, `deleted the storage class ${missingClass}`, object)]
      : missingClass
        ? [{ did: `deleted the storage class ${missingClass}`, word: `"${missingClass}" deleted` }]
        : [],
    hints: missingClass
      ? [{ kind: 'literal', text: missingClass, message: 'This storage class did not exist' }]
      : [],
  };
}
