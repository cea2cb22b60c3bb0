// How a node's name is spelt. What only a run's Nodes can tell is in `Cluster.nodeNames`.
const IP_ADDRESS = /^[\d.]+$|:/;

/** Whether two names are one node's: a host may leave out its domain, or be named after its address. */
export function isSameNode(a: string | null | undefined, b: string | null | undefined): boolean {
  if (!a || !b) return false;
  const abbreviates = (short: string, full: string): boolean =>
    spellings(full).some((spelling) => `${spelling}.`.startsWith(`${short.toLowerCase()}.`));
  return a === b || abbreviates(a, b) || abbreviates(b, a);
}

/** Nothing says that they are two: one is unknown, or is an address where the other is a name. */
export function mayBeSameNode(a: string | undefined, b: string | undefined): boolean {
  return !a || !b || IP_ADDRESS.test(a) !== IP_ADDRESS.test(b) || isSameNode(a, b);
}

/** The first label of a host name; an address stays whole. */
export function shortHost(name: string): string {
  return IP_ADDRESS.test(name) ? name : name.split('.', 1)[0]!;
}

/** In lower case: the whole name, its first label, and the address that a name like `ip-10-0-0-1` holds. */
export function spellings(name: string): string[] {
  const lower = name.toLowerCase();
  if (IP_ADDRESS.test(name)) return [lower];
  const short = shortHost(lower);
  const address = /^ip-(\d+(?:-\d+){3})$/.exec(short)?.[1]?.replaceAll('-', '.');
  return [lower, short, ...(address ? [address] : [])];
}
