import { findTroubles, lastWith, type Trouble } from '../../cluster/health';
import { valueAt } from '../../model/collections';
import type { Fault } from '../../model/faults';
import { describeSubject } from '../../model/subjects';
import type { Rule } from '../rule';
import { logsCommand, troubleFault, weighCronJob } from '../shared/trouble-fault';

/** Each reason, the field that sets its limit, and what happened. */
const LIMITS: Record<string, [string, string]> = {
  BackoffLimitExceeded: [
    'backoffLimit',
    'its pods failed more often than its backoff limit allows',
  ],
  DeadlineExceeded: ['activeDeadlineSeconds', 'it ran past its deadline'],
  PodFailurePolicy: ['podFailurePolicy', 'a pod failed in a way that its policy does not retry'],
  MaxFailedIndexesExceeded: ['maxFailedIndexes', 'too many of its indexes failed'],
  FailedIndexes: ['backoffLimitPerIndex', 'some of its indexes failed'],
};

export const failedJobRule: Rule = {
  name: 'failed-job',
  async run({ cluster }) {
    const troubles = await findTroubles(await cluster.suspects('Job'), {
      classify: ({ reason }) => (Object.hasOwn(LIMITS, reason) ? reason : null),
      cured: async () => null,
      fromBirth: true,
    });
    return Promise.all(troubles.map(describe));
  },
};

async function describe(trouble: Trouble): Promise<Fault> {
  const telling = trouble.complaints.at(-1)!;
  const job = telling.object;
  const [field, what] = LIMITS[trouble.key]!;
  const value = valueAt((await lastWith(job, 'spec', field))?.body, 'spec', field);
  const limit = typeof value === 'number' ? value : null;
  return {
    ...troubleFault(trouble, telling, 'The Job gives up'),
    title: `${describeSubject(job)} failed: ${what}`,
    summary: `${describeSubject(job)} gave up with ${trouble.key}: ${what}${limit === null ? '' : ` (${field}: ${limit})`}.`,
    identity: [trouble.workloads[0]!.name, trouble.key],
    facts: { namespace: job.namespace, job: job.name, reason: trouble.key, limit },
    nextSteps: [`Read its pods' logs: ${logsCommand(job)}.`],
    ending: trouble.ending === 'removed' ? 'removed' : 'lasted',
    ...weighCronJob(trouble),
    dependsOn: [job],
  };
}
