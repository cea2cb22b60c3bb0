// The names in a made-up cluster, which the audit and text logs share.

export const START = Date.parse('2026-03-10T09:00:00Z');
export const NODES = ['master-0', 'master-1', 'master-2'];

const COMPONENTS =
  'apiserver authentication console dns etcd image-registry ingress machine-config monitoring multus network scheduler storage'.split(
    ' ',
  );

export function createCluster(random) {
  const namespaces = [
    ...COMPONENTS.flatMap((name) => [`openshift-${name}`, `openshift-${name}-operator`]),
    ...Array.from({ length: 600 }, (_, n) => `e2e-${random.pick(COMPONENTS)}-${1000 + n}`),
  ];
  const objects = Array.from({ length: 40_000 }, () => ({
    namespace: random.popular(namespaces),
    name: `${random.pick(COMPONENTS)}-${random.hex(2)}-${random.hex(1)}`,
    uid: random.uuid(),
  }));
  return { components: COMPONENTS, objects };
}

let lastSecond;
let lastText;

/** `2026-03-10T09:00:00.000000Z`. */
export function isoMicros(time) {
  const second = Math.floor(time / 1000);
  if (second !== lastSecond) lastText = new Date(second * 1000).toISOString().slice(0, 20);
  lastSecond = second;
  return `${lastText}${String(Math.floor((time % 1000) * 1000)).padStart(6, '0')}Z`;
}
