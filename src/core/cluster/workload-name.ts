const GENERATED = /(?:-[b-df-hj-np-tv-z2-9]{6,10})?-[b-df-hj-np-tv-z2-9]{5}$|-\d+$/;

/** A pod's name without what its controller adds or, for a static pod, without its node. */
export function workloadName({ name, node }: { name: string; node?: string | null }): string {
  return node && name.endsWith(`-${node}`)
    ? name.slice(0, -node.length - 1)
    : name.replace(GENERATED, '');
}
