/** The letters and digits from which Kubernetes makes suffixes. */
const SAFE = '[b-df-hj-np-tv-z24-9]';
const RANDOM_SUFFIX = new RegExp(`^(.+)-${SAFE}{5}$`);
const TEMPLATE_HASH = new RegExp(`^(.+)-${SAFE}{6,10}$`);
const SCHEDULED_MINUTE = /^(.+)-[23]\d{7}$/;
const ORDINAL = /^(.+)-\d{1,5}$/;

export interface LikelyOwner {
  kind: string;
  name: string;
  /** The name alone shows that there is such an owner. */
  isCertain: boolean;
}

/** No second object is given such a name. */
export function isGenerated(name: string): boolean {
  return RANDOM_SUFFIX.test(name);
}

/** The owners that would have given an object this name, likeliest first. */
export function likelyOwners(kind: string, name: string): LikelyOwner[] {
  const named = (kinds: string[], pattern: RegExp, isCertain = false): LikelyOwner[] => {
    const owner = pattern.exec(name)?.[1];
    return owner ? kinds.map((each) => ({ kind: each, name: owner, isCertain })) : [];
  };
  if (kind === 'ReplicaSet') return named(['Deployment'], TEMPLATE_HASH, true);
  if (kind === 'Job') return named(['CronJob'], SCHEDULED_MINUTE, true);
  if (kind !== 'Pod') return [];
  const prefix = RANDOM_SUFFIX.exec(name)?.[1] ?? '';
  if (SCHEDULED_MINUTE.test(prefix)) return named(['Job'], RANDOM_SUFFIX, true);
  return [
    ...named(['DaemonSet', 'Job', 'ReplicationController'], RANDOM_SUFFIX),
    ...named(['ReplicaSet'], RANDOM_SUFFIX, TEMPLATE_HASH.test(prefix)),
    ...named(['StatefulSet'], ORDINAL),
  ];
}

const GENERATED_END = new RegExp(`(?:-${SAFE}{6,10})?-${SAFE}{5}$|-\\d+$`);

/** A pod's name without what its controller adds or, for a static pod, without its node. */
export function workloadName({ name, node }: { name: string; node?: string | null }): string {
  return node && name.endsWith(`-${node}`)
    ? name.slice(0, -node.length - 1)
    : name.replace(GENERATED_END, '');
}
