import { findPodSpec, findTroubles, mergeTroubles, wasPulled } from '../../cluster/health';
import type { Complaint, Trouble } from '../../cluster/health';
import { listAt, stringAt } from '../../model/collections';
import type { Fault } from '../../model/faults';
import type { Rule, RuleContext } from '../rule';
import {
  namePods,
  nameWorkloads,
  quoted,
  triggeredByEdit,
  triggeredByLoss,
  troubleFault,
} from '../shared/trouble-fault';
import { pullFailures, UNKNOWN_FAILURE, type PullFailure } from './failures';

const REASONS = /^(?:ErrImage(?:Never)?Pull|ImagePullBackOff|InvalidImageName|InspectFailed)$/;
const MESSAGE = /^(?:\(combined[^)]*\): )?(?:Failed to pull image|Back-off pulling image)/;
/** The kubelet could not even ask its runtime. */
const NO_RUNTIME = /dial unix /;
const IMAGE = /\bimage(?: tag| name)? \\*"([^"\\\s]+)/i;

export const imagePullRule: Rule = {
  name: 'image-pull',
  async run(context) {
    const troubles = await findTroubles(await context.cluster.suspects('Pod'), {
      classify: ({ reason, message }) =>
        (REASONS.test(reason) || MESSAGE.test(message)) && !NO_RUNTIME.test(message) ? '' : null,
      cured: wasPulled,
      fromBirth: true,
    });
    const merged = mergeTroubles(troubles, (trouble) => {
      const { failure, image } = diagnose(trouble);
      return image && `${failure.cause} ${failure.ofRegistry ? image.split('/')[0] : image}`;
    });
    return Promise.all(merged.map((trouble) => describe(trouble, context)));
  },
};

function diagnose({ complaints }: Trouble): {
  telling: Complaint;
  failure: PullFailure;
  image: string | null;
} {
  const image = complaints.map(({ message }) => IMAGE.exec(message)?.[1]).findLast(Boolean) ?? null;
  for (const telling of complaints.toReversed()) {
    // The image's own name may hold any word or number.
    const said = `${telling.reason} ${image ? telling.message.replaceAll(image, '') : telling.message}`;
    const failure = pullFailures.find(({ pattern }) => pattern.test(said));
    if (failure) return { telling, failure, image };
  }
  const telling =
    complaints.findLast(({ message }) => message.includes('Failed')) ?? complaints.at(-1)!;
  return { telling, failure: UNKNOWN_FAILURE, image };
}

async function describe(trouble: Trouble, context: RuleContext): Promise<Fault> {
  const { telling, failure, ...found } = diagnose(trouble);
  const containers = listAt(await findPodSpec(telling.object), 'containers');
  const image =
    found.image ?? (containers.length === 1 ? stringAt(containers[0], 'image') : null) ?? null;
  const answer = telling.message.split(/failed to resolve reference \S+: |desc = /).at(-1);
  return {
    ...troubleFault(trouble, telling, 'The pull fails'),
    title: `${nameWorkloads(trouble)} cannot pull its image${failure.short && `: ${failure.short}`}`,
    summary: `${namePods(trouble.objects)} cannot pull ${image ?? 'an image'}${failure.long && `: ${failure.long}`}. The kubelet says ${quoted(answer || telling.reason)}.`,
    identity: [failure.cause, image?.replace(/[:@][^/]*$/, '') ?? trouble.workloads[0]!.name],
    facts: { image, cause: failure.cause, pods: trouble.objects.length },
    nextSteps: [failure.next],
    triggers: [
      ...(failure.cause === 'unauthorized'
        ? await triggeredByLoss(telling.object, context.cluster)
        : []),
      ...(failure.ofRegistry ? [] : await triggeredByEdit(telling.object, context)),
    ],
    hints: image
      ? [
          {
            kind: 'literal',
            text: image,
            message: `This image could not be pulled${failure.short && `: ${failure.short}`}`,
          },
        ]
      : [],
  };
}
