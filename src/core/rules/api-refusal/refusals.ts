import type { Subject } from '../../model/subjects';
import { escapeRegExp } from '../../model/text';

/** What the API server said in refusing a request. */
export interface Refusal {
  cause:
    | 'rbac'
    | 'quota'
    | 'limit-range'
    | 'pod-security'
    | 'policy'
    | 'missing-object'
    | 'invalid'
    | 'owner-reference'
    | 'webhook-denied'
    | 'webhook-unreachable';
  /** The user, quota, level, policy or webhook. */
  name: string;
  /** Completes "… is refused: ". */
  why: string;
  /** The server's words, from where they begin to matter. */
  words: string;
  /** Finds this very refusal in a client's complaint. */
  pattern: RegExp;
  /** What the pod names and the cluster lacks. */
  missing?: Subject;
  /** The API group of the resource, if that is a custom one. */
  customGroup?: string;
  rbac?: { verb: string; resource: string; namespace: string | null };
}

export const REFUSAL_PHRASES = [
  ' is forbidden: ',
  'failed calling webhook',
  'failed calling admission',
  ' denied the request',
  ' denied request',
];

/** Logs escape quotes, sometimes twice. */
const Q = String.raw`\\*["']`;
const NAME = String.raw`${Q}([^"'\\\s]+)${Q}`;
const RBAC = new RegExp(
  String.raw`User ${NAME} cannot (\w+) (?:resource ${NAME}(?: in API group ${Q}([^"\\]*)${Q})?|([\w./-]+))(?: in the namespace ${NAME})?`,
);

const OTHERS: [Refusal['cause'], RegExp, (name: string) => string][] = [
  ['quota', /(?:exceeded|failed) quota: ([\w.-]+)/, (name) => `it does not fit the quota ${name}`],
  [
    'quota',
    /insufficient quota to match these (scopes)/,
    () => 'its priority class needs a quota in this namespace',
  ],
  [
    'limit-range',
    /((?:max|min)imum \S+ usage per \w+|\S+ max limit to request ratio per \w+) is /,
    () => 'it breaks a LimitRange',
  ],
  [
    'pod-security',
    new RegExp(`(?<!would )violates PodSecurity ${NAME}`),
    (level) => `it violates the Pod Security level ${level}`,
  ],
  [
    'pod-security',
    /unable to validate against any (security context constraint|pod security policy)/,
    (kind) => `no ${kind} allows it`,
  ],
  [
    'policy',
    new RegExp(String.raw`ValidatingAdmissionPolicy ${NAME}(?: with binding \S+)? denied request`),
    (name) => `the admission policy ${name} denied it`,
  ],
  [
    'webhook-denied',
    new RegExp(`admission webhook ${NAME} denied the request`),
    (name) => `the admission webhook ${name} denied it`,
  ],
  [
    'webhook-unreachable',
    new RegExp(`failed calling (?:admission )?webhook ${NAME}`),
    (name) => `the webhook ${name} cannot be reached`,
  ],
  [
    'owner-reference',
    /cannot set (blockOwnerDeletion) if an ownerReference refers to a resource you can/,
    () => 'its user may not set blockOwnerDeletion, for want of the owner’s finalizers',
  ],
  // Only a controller's: a client that sends an invalid object is told so itself.
  [
    'invalid',
    /(?<=(?:Error creating|failed error): Pod \S{1,260} )is invalid: ([\w.[\]]+)/,
    (field) => `its ${field} is invalid`,
  ],
];

const MISSING: [string, RegExp][] = [
  [
    'ServiceAccount',
    /error looking up service account (?<namespace>[\w-]+)\/(?<name>[\w.-]+): \S+ \S+ not found/,
  ],
  ['PriorityClass', /no PriorityClass with name (?<name>\S+) was found/],
  ['RuntimeClass', new RegExp(String.raw`RuntimeClass ${Q}(?<name>[\w.-]+)${Q} not found`)],
];

export function rbacRefusal(
  user: string,
  rbac: NonNullable<Refusal['rbac']>,
): Omit<Refusal, 'words'> {
  const { verb, resource, namespace } = rbac;
  return {
    cause: 'rbac',
    name: user,
    why: `RBAC does not let ${user} ${verb} ${resource}${namespace ? ` in ${namespace}` : ''}`,
    pattern: new RegExp(
      `${escapeRegExp(user)}\\W+ cannot ${verb} (?:resource \\W+)?${escapeRegExp(resource)}`,
    ),
    rbac,
  };
}

export function parseRefusal(message: string): Refusal | null {
  const text = message.slice(0, 4000);
  const rbac = RBAC.exec(text);
  if (rbac) {
    const [, user = '', verb = '', quoted, group = '', bare, namespace = null] = rbac;
    return {
      ...rbacRefusal(user, { verb, resource: quoted ?? bare!, namespace }),
      words: text.slice(rbac.index),
      customGroup: group.includes('.') && !group.endsWith('.k8s.io') ? group : undefined,
    };
  }
  for (const [kind, pattern] of MISSING) {
    const match = pattern.exec(text);
    if (!match) continue;
    const { namespace = null, name = '' } = match.groups!;
    return {
      cause: 'missing-object',
      name,
      why: `its ${kind} ${name} does not exist`,
      words: text.slice(match.index),
      pattern: findAgain(match[0]),
      missing: { kind, namespace, name },
    };
  }
  // The API server logs a webhook that it was told to ignore in the same words.
  if (text.includes('failing open')) return null;
  for (const [cause, pattern, why] of OTHERS) {
    const match = pattern.exec(text);
    if (!match) continue;
    return {
      cause,
      name: match[1]!,
      why: why(match[1]!),
      words: text.slice(match.index),
      pattern: findAgain(match[0]),
    };
  }
  return null;
}

/** For a controller's request only: a client that sends an invalid object is told so itself. */
export function parseInvalid(message: string): Refusal | null {
  const match = / is invalid: \[?([\w.[\]]+)/.exec(message.slice(0, 4000));
  if (!match) return null;
  const [words, name = ''] = match;
  return {
    cause: 'invalid',
    name,
    why: `its ${name} is invalid`,
    words: message,
    pattern: findAgain(words),
  };
}

/** Matches these words however their quotes are escaped. */
function findAgain(words: string): RegExp {
  return new RegExp(escapeRegExp(words.replaceAll('\\', '')).replace(/["']/g, '\\W+'));
}
