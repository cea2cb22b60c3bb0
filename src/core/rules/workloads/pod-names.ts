const GENERATED = /(?:-[b-df-hj-np-tv-z2-9]{6,10})?-[b-df-hj-np-tv-z2-9]{5}$|-\d+$/;

/** A pod's name without what its controller adds or, for a static pod, without its node. */
export function workloadOf({ pod, node }: { pod: string; node?: string | null }): string {
  return node && pod.endsWith(`-${node}`)
    ? pod.slice(0, -node.length - 1)
    : pod.replace(GENERATED, '');
}
