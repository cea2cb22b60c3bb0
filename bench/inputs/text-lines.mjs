// Made-up lines of a kubelet, bare and in a journal.
import { createCluster, isoMicros, NODES, START } from './cluster.mjs';
import { createRandom } from './random.mjs';

export function klogLines(seed) {
  const random = createRandom(seed);
  const klog = klogWriter(random);
  let now = START;
  return () => `${klog(isoMicros((now += random.next() * 2)))}\n`;
}

/** As `journalctl -o short-precise` prints them. */
export function journalLines(seed) {
  const random = createRandom(seed);
  const klog = klogWriter(random);
  let now = START;
  return () => {
    const time = isoMicros((now += random.next() * 2));
    const header = `Mar ${time.slice(8, 10)} ${time.slice(11, 26)} ${random.pick(NODES)}`;
    const share = random.next();
    if (share < 0.8) return `${header} kubelet[2210]: ${klog(time)}\n`;
    if (share < 0.93) {
      return `${header} crio[1874]: time="${time}" level=info msg="Started container" containerID=${random.hex(16)} id=${random.uuid()}\n`;
    }
    if (share < 0.98) {
      return `${header} systemd[1]: crio-${random.hex(16)}.scope: Deactivated successfully.\n`;
    }
    return `${header} kernel: device veth${random.hex(2)} entered promiscuous mode\n`;
  };
}

function klogWriter(random) {
  const { objects } = createCluster(random);
  const messages = [
    (pod) =>
      `I kubelet.go:2431] "SyncLoop (PLEG): event for pod" ${pod} event={"Type":"ContainerStarted","Data":"${random.hex(16)}"}`,
    (pod) =>
      `I reconciler_common.go:258] "Volume is attached" volume="kube-api-access-${random.hex(1)}" ${pod}`,
    (pod) =>
      `I prober.go:116] "Probe succeeded" probeType="Readiness" ${pod} containerName="server"`,
    () =>
      `I httplog.go:132] "HTTP" verb="GET" URI="/metrics" latency="${(random.next() * 20).toFixed(6)}ms" srcIP="10.0.${random.below(256)}.${random.below(256)}:${32_768 + random.below(9999)}" resp=200`,
    (pod) => `I status_manager.go:853] "Status for pod is up to date" ${pod}`,
    () =>
      `W reflector.go:539] watch of *v1.ConfigMap ended with: too old resource version: ${random.below(900_000)}`,
    (pod) =>
      `E pod_workers.go:1298] "Error syncing pod, skipping" err="unmounted volumes=[data]: context canceled" ${pod}`,
  ];
  return (time) => {
    const { namespace, name, uid } = random.popular(objects);
    const message = random.popular(messages)(`pod="${namespace}/${name}" podUID="${uid}"`);
    const date = time.slice(5, 7) + time.slice(8, 10);
    return `${message[0]}${date} ${time.slice(11, 26)}    2210${message.slice(1)}`;
  };
}
