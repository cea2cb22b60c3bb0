import type { Cluster, ClusterObject } from '../../cluster';
import { findChange, findDeletion } from '../../cluster/health';
import { listAt, stringAt, valueAt } from '../../model/collections';
import type { Fault } from '../../model/faults';
import type { Instant } from '../../model/records';
import { parseServiceAccount } from '../../model/service-accounts';
import { describeSubject, type Subject } from '../../model/subjects';
import type { RuleContext } from '../rule';
import { triggeredBy } from '../shared/trouble-fault';
import type { Sighting } from './sightings';

/** The object that does the refusing, and who put it there. */
export type Guard = { object?: ClusterObject } & Partial<Pick<Fault, 'triggers' | 'dependsOn'>>;

const WEBHOOK_HOST = /https:\/\/([a-z\d-]+)\.([a-z\d-]+)\.svc/;
const ENFORCE = 'pod-security.kubernetes.io/enforce';

export async function findGuard(
  sighting: Sighting,
  namespace: string | null,
  { cluster, store }: RuleContext,
): Promise<Guard> {
  const { refusal, first: time } = sighting;
  const leftBy = (object: ClusterObject | null | undefined): Guard =>
    object
      ? { object, triggers: [{ did: `left ${describeSubject(object)} in place`, object }] }
      : {};
  const leftByName = async (subject: Subject): Promise<Guard> => {
    const object = await cluster.find(subject, time);
    return object
      ? leftBy(object)
      : { triggers: [{ did: `made ${describeSubject(subject)}`, object: subject }] };
  };
  switch (refusal.cause) {
    case 'quota':
      return namespace && refusal.name !== 'scopes'
        ? leftByName({ kind: 'ResourceQuota', namespace, name: refusal.name })
        : {};
    case 'limit-range': {
      const ranges = namespace
        ? await presentAt(await cluster.list('LimitRange', namespace), time)
        : [];
      return leftBy(ranges.length === 1 ? ranges[0] : null);
    }
    case 'policy':
      return leftByName({ kind: 'ValidatingAdmissionPolicy', namespace: null, name: refusal.name });
    case 'pod-security': {
      const object = namespace
        ? await cluster.find({ kind: 'Namespace', namespace: null, name: namespace }, time)
        : null;
      const enforces = (body: unknown): boolean =>
        refusal.name.startsWith(`${stringAt(body, 'metadata', 'labels', ENFORCE)}:`);
      const change =
        object && (await findChange(object, enforces, time ?? Infinity, store, 'kubectl-label'));
      if (!change || change.verb === 'create') return {};
      const did = `set the Pod Security level of ${namespace}`;
      return {
        triggers: [triggeredBy(change, did, object)],
      };
    }
    case 'missing-object': {
      const object = await cluster.find(refusal.missing!, time);
      const deletion = object && (await findDeletion(object));
      const wasDeleted = deletion && deletion.time <= (time ?? Infinity);
      return wasDeleted
        ? { triggers: [triggeredBy(deletion, `deleted ${describeSubject(object)}`, object)] }
        : {};
    }
    case 'invalid':
    case 'owner-reference':
      return {};
    case 'rbac':
      return findLostBinding(sighting, cluster);
    case 'webhook-denied':
      return leftBy(await findWebhook(sighting, cluster));
    case 'webhook-unreachable': {
      const [, name, home] = WEBHOOK_HOST.exec(refusal.words) ?? [];
      const service: Subject[] = name ? [{ kind: 'Service', namespace: home!, name }] : [];
      const { object, triggers } = leftBy(await findWebhook(sighting, cluster));
      // Whoever installed a webhook that has a server is not to blame for that server's fault.
      const server = service[0] && (await cluster.find(service[0], time));
      const backing = await Promise.all(
        ((await server?.needs()) ?? []).map(({ target }) => cluster.find(target)),
      );
      const hasServer =
        (
          await presentAt(
            backing.flatMap((pod) => pod ?? []),
            time,
          )
        ).length > 0;
      return {
        object,
        dependsOn: service,
        triggers: hasServer
          ? []
          : (triggers ?? [
              { did: `left the webhook ${refusal.name} in place`, word: refusal.name },
            ]),
      };
    }
  }
}

async function presentAt(objects: ClusterObject[], time: Instant | null): Promise<ClusterObject[]> {
  const lives = await Promise.all(objects.map((object) => object.life()));
  return objects.filter((_, index) => {
    const { created, deleted } = lives[index]!;
    return time === null || ((created ?? 0) <= time + 1000 && (deleted ?? Infinity) >= time - 1000);
  });
}

async function findWebhook(
  { refusal, first }: Sighting,
  cluster: Cluster,
): Promise<ClusterObject | undefined> {
  const kinds = ['ValidatingWebhookConfiguration', 'MutatingWebhookConfiguration'];
  const all = await presentAt(
    (await Promise.all(kinds.map((kind) => cluster.list(kind)))).flat(),
    first,
  );
  const unread: ClusterObject[] = [];
  for (const configuration of all) {
    const webhooks = (await configuration.snapshots()).flatMap(({ body }) =>
      listAt(body, 'webhooks'),
    );
    if (webhooks.some((webhook) => valueAt(webhook, 'name') === refusal.name)) return configuration;
    if (webhooks.length === 0) unread.push(configuration);
  }
  // Without bodies, the only one there was must be it.
  return all.length === 1 ? unread[0] : unread.find(({ name }) => refusal.words.includes(name));
}

async function findLostBinding({ refusal, first }: Sighting, cluster: Cluster): Promise<Guard> {
  const { namespace, name: account } = parseServiceAccount(refusal.name) ?? {};
  if (!account || first === null) return {};
  const bindings = [
    ...(await cluster.list('RoleBinding', refusal.rbac!.namespace ?? namespace)),
    ...(await cluster.list('ClusterRoleBinding')),
  ];
  for (const binding of bindings) {
    const deletion = await findDeletion(binding);
    if (!deletion || deletion.time > first) continue;
    const subjects = listAt((await binding.snapshot())?.body, 'subjects');
    const wasItsOwn =
      subjects.length > 0
        ? subjects.some(
            (each) =>
              stringAt(each, 'name') === account &&
              (stringAt(each, 'namespace') ?? namespace) === namespace,
          )
        : account !== 'default' && binding.name.includes(account);
    if (!wasItsOwn) continue;
    const did = `deleted ${describeSubject(binding)}`;
    return {
      triggers: [triggeredBy(deletion, did, binding)],
    };
  }
  return {};
}
