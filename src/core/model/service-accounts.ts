import type { Subject } from './subjects';

/** The ServiceAccount behind a user such as `system:serviceaccount:shop:robot`. */
export function parseServiceAccount(user: string): (Subject & { namespace: string }) | null {
  const [, namespace, name] = /^system:serviceaccount:([^:]+):([^:]+)/.exec(user) ?? [];
  return namespace && name ? { kind: 'ServiceAccount', namespace, name } : null;
}
