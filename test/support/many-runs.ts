// Made-up runs for comparing. Hashes, nodes, addresses and times differ from one to the next.
const SUFFIXES = 'bcdfghjklmnpqrstvwxz';

export function junit(day: string, cases: Record<string, string | null>) {
  const body = Object.entries(cases).map(
    ([name, failure]) =>
      `<testcase name="${name}" time="300">${failure ? `<failure><![CDATA[${failure}]]></failure>` : ''}</testcase>`,
  );
  return `<testsuite name="e2e" timestamp="${day}T10:00:00Z">\n${body.join('\n')}\n</testsuite>\n`;
}

function identity(day: number) {
  const suffix = (from: number, length: number) =>
    Array.from({ length }, (_, at) => SUFFIXES[(from + at * day + day) % 20]).join('');
  return {
    date: `2026-03-${String(day).padStart(2, '0')}`,
    node: `ip-10-0-${day}-${day * 7}.ec2.internal`,
    address: `10.0.${day}.${day * 7}`,
    hash: `${suffix(1, 9)}-${suffix(4, 5)}`,
    short: suffix(9, 5),
  };
}

function prow(day: number, job: string, state = 'failure') {
  const { date } = identity(day);
  const status = { startTime: `${date}T09:00:00Z`, state, build_id: `70${day}` };
  return {
    'prowjob.json': JSON.stringify({
      kind: 'ProwJob',
      apiVersion: 'prow.k8s.io/v1',
      spec: { job },
      status,
    }),
  };
}

const klog = (date: string, clock: string, level: string, text: string) =>
  `${date}T${clock}Z ${level}${date.slice(5).replace('-', '')} ${clock}.000000       1 main.go:40] ${text}\n`;

function stuckRemediation(day: number) {
  const { date, short } = identity(day);
  const say = (message: string, pairs: string) =>
    klog(
      date,
      '10:02:00',
      'I',
      `"${message}" Cluster="fleet/oak-${short}" reconcileID="1" ${pairs}`,
    );
  const members = ['a', 'b', 'c'].map((id) => `"n${day}-${id} (cp-${short}${id})"`);
  return {
    'artifacts/manager.log': [
      say(
        'etcd cluster before remediation',
        `currentMembers=["n${day}-a","n${day}-b","n${day}-c"]`,
      ),
      say(
        `etcd cluster projected after remediation of cp-${short}a`,
        `healthyMembers=[${members[1]}] unhealthyMembers=[${members[2]}]`,
      ),
      say(
        'A control plane machine needs remediation, but removing this machine could result in etcd quorum loss. Skipping remediation',
        `Machine="fleet/cp-${short}a"`,
      ),
    ].join(''),
  };
}

function outOfMemory(day: number) {
  const { date, hash, node, address } = identity(day);
  const terminated = {
    reason: 'OOMKilled',
    exitCode: 137,
    startedAt: `${date}T10:01:00Z`,
    finishedAt: `${date}T10:02:00Z`,
  };
  const waiting = {
    reason: 'CrashLoopBackOff',
    message: 'back-off 2m40s restarting failed container',
  };
  return {
    'artifacts/pods.json': JSON.stringify({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: `indexer-${hash}`, namespace: 'shop' },
      spec: { nodeName: node, containers: [{ name: 'indexer' }] },
      status: {
        podIP: address,
        containerStatuses: [
          {
            name: 'indexer',
            ready: false,
            restartCount: 4 + day,
            state: { waiting },
            lastState: { terminated },
          },
        ],
      },
    }),
  };
}

function unknownFailure(day: number) {
  const { date, hash, address } = identity(day);
  const failure = `pod db-${hash} at ${address}:5432 was not ready after ${day}m0s`;
  return { 'artifacts/junit.xml': junit(date, { 'the database accepts writes': failure }) };
}

/** Twelve runs with three failures. The names do not sort by date. */
export function twelveRuns() {
  const days = [9, 2, 14, 5, 20, 11, 3, 17, 8, 25, 6, 12];
  const failures = [stuckRemediation, outOfMemory, unknownFailure];
  return Object.fromEntries(
    days.flatMap((day, index) => {
      const files = {
        ...prow(day, index % 2 ? 'pull-e2e-azure' : 'pull-e2e-aws'),
        ...failures[index % 3](day),
      };
      return Object.entries(files).map(([name, text]) => [`run-${index + 1}/${name}`, text]);
    }),
  );
}

/** A run with all the noise of a healthy cluster, and on request a fault that no rule knows. */
export function twin(day: number, fails: boolean) {
  const { date, hash, node, address, short } = identity(day);
  const noise = Array.from({ length: 40 }, (_, n) => [
    klog(
      date,
      `10:01:${10 + n}`,
      'E',
      `Failed to watch *v1.Pod: Get "https://${address}:6443/api/v1/pods?resourceVersion=${day * n}": connection refused`,
    ),
    klog(
      date,
      `10:01:${10 + n}`,
      'E',
      `"Error syncing pod" pod="e2e-${short}/web-${hash}" node="${node}" err="context canceled"`,
    ),
  ]).flat();
  const event = (reason: string, message: string) => ({
    ...{ kind: 'Event', apiVersion: 'v1', type: 'Warning', reason, message },
    metadata: { name: `web-${hash}.${reason}`, namespace: 'shop' },
    involvedObject: { kind: 'Pod', name: `web-${hash}` },
    lastTimestamp: `${date}T10:02:10Z`,
  });
  const only = (text: string) => (fails ? text : '');
  return {
    ...prow(day, 'pull-e2e-aws', fails ? 'failure' : 'success'),
    'artifacts/junit.xml': junit(date, {
      'orders are stored': only('timed out waiting for the condition'),
      'the shop opens': null,
    }),
    'build-log.txt': only('make: *** [Makefile:31: e2e] Error 1\n') + 'collecting artifacts\n',
    'artifacts/controller.log': [
      ...noise,
      only(
        klog(
          date,
          '10:01:55',
          'E',
          `"Error syncing pod" pod="tools/debug-shell" node="${node}" err="context canceled"`,
        ),
      ),
      only(klog(date, '10:01:56', 'W', 'Slow response from the metrics sink')),
    ].join(''),
    'artifacts/ledger.log': [
      klog(date, '10:00:05', 'I', 'Serving'),
      only(
        [1, 2, 3]
          .map((n) =>
            klog(
              date,
              `10:02:0${n}`,
              'E',
              `write-ahead segment ${n} has a bad checksum; refusing writes`,
            ),
          )
          .join(''),
      ),
      only(klog(date, '10:30:00', 'E', 'shutdown interrupted a compaction')),
    ].join(''),
    'artifacts/events.json': JSON.stringify({
      kind: 'EventList',
      apiVersion: 'v1',
      items: [
        event('FailedScheduling', `0/${day} nodes are available`),
        ...(fails ? [event('VolumeReadOnly', 'the volume was remounted read-only')] : []),
      ],
    }),
  };
}
