import { escapeRegExp } from '../../model/text';

/** What the API server said in refusing a request. */
export interface Refusal {
  cause:
    | 'rbac'
    | 'quota'
    | 'limit-range'
    | 'pod-security'
    | 'policy'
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
  String.raw`User ${NAME} cannot (\w+) (?:resource ${NAME}(?: in API group ${Q}[^"\\]*${Q})?|([\w./-]+))(?: in the namespace ${NAME})?`,
);

const OTHERS: [Refusal['cause'], RegExp, (name: string) => string][] = [
  ['quota', /(?:exceeded|failed) quota: ([\w.-]+)/, (name) => `it does not fit the quota ${name}`],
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
];

export function parseRefusal(message: string): Refusal | null {
  const text = message.slice(0, 4000);
  const rbac = RBAC.exec(text);
  if (rbac) {
    const [, user = '', verb = '', quoted, bare, namespace = null] = rbac;
    const resource = quoted ?? bare!;
    return {
      cause: 'rbac',
      name: user,
      why: `RBAC does not let ${user} ${verb} ${resource}${namespace ? ` in ${namespace}` : ''}`,
      words: text.slice(rbac.index),
      pattern: new RegExp(
        `${escapeRegExp(user)}\\W+ cannot ${verb} (?:resource \\W+)?${escapeRegExp(resource)}`,
      ),
      rbac: { verb, resource, namespace },
    };
  }
  // The API server logs a webhook that it was told to ignore in the same words.
  if (text.includes('failing open')) return null;
  for (const [cause, pattern, why] of OTHERS) {
    const match = pattern.exec(text);
    if (!match) continue;
    const exact = new RegExp(escapeRegExp(match[0].replaceAll('\\', '')).replace(/["']/g, '\\W+'));
    return {
      cause,
      name: match[1]!,
      why: why(match[1]!),
      words: text.slice(match.index),
      pattern: exact,
    };
  }
  return null;
}
