const KINDS: Record<string, string> = {
  secret: 'Secret',
  configmap: 'ConfigMap',
};
const NOT_FOUND = /\b(secret|configmap)s? \\*"([^"\\\s]+)\\*" not found/;
const ENV_KEY = /[Cc]ouldn't find key (\S+) in (Secret|ConfigMap) (?:[\w-]+\/)?([\w.-]+)/;
const VOLUME_KEY = /non-existent (secret|config) key:? ([\w.-]+)/;
/** The cluster makes these itself, a moment after the namespace. */
const AUTOMATIC = /^(?:kube-root-ca\.crt|openshift-service-ca\.crt)$/;

const CACHE_FILLING = /failed to sync \w+ cache/;

interface Missing {
  kind: string;
  name: string | null;
  key: string | null;
}

/** The Secret, ConfigMap or key that a kubelet says it cannot find. */
export function parseMissing(message: string): Missing | null {
  const [, key, keyKind, owner] = ENV_KEY.exec(message) ?? [];
  if (key) return { kind: keyKind!, name: owner!, key };
  const [, source, item] = VOLUME_KEY.exec(message) ?? [];
  if (item) return { kind: source === 'secret' ? 'Secret' : 'ConfigMap', name: null, key: item };
  const [, kind = '', name] = NOT_FOUND.exec(message) ?? [];
  return name && !AUTOMATIC.test(name) ? { kind: KINDS[kind]!, name, key: null } : null;
}

/** Whether a kubelet waits for a Secret or a ConfigMap, also one that is about to appear by itself. */
export function awaitsConfig(message: string): boolean {
  return [NOT_FOUND, ENV_KEY, VOLUME_KEY, CACHE_FILLING].some((pattern) => pattern.test(message));
}
