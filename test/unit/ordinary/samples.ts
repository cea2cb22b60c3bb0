import { readFileSync } from 'node:fs';
import path from 'node:path';
import { dump } from 'js-yaml';
import { auditLog } from '../../support/audit-lines';
import { crashLoop, printed } from '../../support/journal-modes';

export const SAMPLE_RUN = path.join(import.meta.dirname, '../../../media/sample/run');

const fromRun = (name: string) => readFileSync(path.join(SAMPLE_RUN, name), 'utf8');
const lines = (line: (second: number) => string) =>
  [1, 2, 3, 4, 5, 6].map((second) => `${line(second)}\n`).join('');
const jsonLines = (value: (second: number) => object) => lines((n) => JSON.stringify(value(n)));
const indented = (value: object) => `${JSON.stringify(value, null, 2)}\n`;
const iso = (second: number) => `2026-03-10T09:00:0${second}.250000Z`;
const message = (second: number) => `Synced the volumes of pod web${second} without trouble`;
const klog = (n: number) => `I0310 09:00:0${n}.250000      17 sync.go:41] ${message(n)}`;
const entry = (n: number) => ({
  __CURSOR: `s=1;i=${n}`,
  __REALTIME_TIMESTAMP: String(Date.parse(iso(n)) * 1000),
  _HOSTNAME: 'worker-1',
  SYSLOG_IDENTIFIER: 'kubelet',
  MESSAGE: message(n),
});
const audit = auditLog(6);
const events = fromRun('artifacts/shutdowns/events.json');
const machines = fromRun('artifacts/etcd/management/machines.json');
const asYaml = (json: string) => dump(JSON.parse(json), { noArrayIndent: true, sortKeys: true });
const goEvents = [
  { Action: 'run' },
  ...[1, 2, 3, 4].map((n) => ({ Action: 'output', Output: `${message(n)}\n` })),
  { Action: 'fail', Elapsed: 5 },
];

export interface Sample {
  name: string;
  /** The `id` of the format that reads it. */
  format: string;
  text: string;
  /** Each line is a whole record. */
  byLine?: boolean;
}

const byLine = (format: string, name: string, text: string) => ({
  format,
  name,
  text,
  byLine: true,
});
const whole = (format: string, name: string, text: string) => ({ format, name, text });
const ofRun = (format: string, name: string) => whole(format, path.basename(name), fromRun(name));

/** Made up. */
export const SAMPLES: Sample[] = [
  byLine('audit', 'audit.jsonl', audit),
  whole(
    'audit-indented',
    'audit.json',
    audit.replace(/.+\n/g, (line) => indented(JSON.parse(line))),
  ),
  whole(
    'audit-yaml',
    'audit.yaml',
    audit.replace(/.+\n/g, (line) => `---\n${dump(JSON.parse(line))}`),
  ),
  byLine(
    'audit-legacy',
    'legacy-audit.log',
    lines(
      (n) =>
        `${iso(n)} AUDIT: id="r${n}" stage="ResponseComplete" ip="10.0.0.1" method="get" user="tester" namespace="shop" uri="/api/v1/namespaces/shop/pods" response="200"`,
    ),
  ),
  byLine(
    'journal-text',
    'journal.log',
    lines((n) => `Mar 10 09:00:0${n} worker-1 kubelet[17]: ${message(n)}`),
  ),
  byLine(
    'journal-text',
    'journal-iso.log',
    lines((n) => `2026-03-10T09:00:0${n}+0000 worker-1 kubelet[17]: ${klog(n)}`),
  ),
  whole('journal-verbose', 'journal.verbose', printed(crashLoop({ host: 'pine-2' }), 'verbose')),
  whole('journal-cat', 'cat/journal.txt', printed(crashLoop(), 'cat')),
  byLine('journal-json', 'journal.jsonl', jsonLines(entry)),
  whole(
    'journal-export',
    'journal.export',
    lines((n) =>
      Object.entries(entry(n))
        .map(([key, value]) => `${key}=${value}\n`)
        .join(''),
    ),
  ),
  byLine('log', 'klog.log', lines(klog)),
  byLine(
    'log',
    'cri.log',
    lines((n) => `${iso(n)} stderr F ${klog(n)}`),
  ),
  byLine(
    'log',
    'stamped.log',
    lines((n) => `${iso(n)} INFO ${message(n)}`),
  ),
  byLine(
    'log',
    'docker.jsonl',
    jsonLines((n) => ({ log: `${klog(n)}\n`, stream: 'stderr', time: iso(n) })),
  ),
  byLine(
    'log',
    'zap.jsonl',
    jsonLines((n) => ({ level: 'info', ts: iso(n), msg: message(n) })),
  ),
  ofRun('log', 'artifacts/workloads/pytest.log'),
  whole(
    'pasted-failure',
    'failure.txt',
    '{ "Failure" :0\n[measurement call APIResponsiveness error: too slow]\n:0}\n',
  ),
  whole('events', 'events.json', events),
  whole('events', 'events.yaml', asYaml(events)),
  whole('objects', 'machines.json', machines),
  whole('objects', 'machines.yaml', asYaml(machines)),
  whole(
    'cluster-dump',
    'dump.txt',
    `${indented({ kind: 'NodeList', items: [] })}${indented({ kind: 'EventList', items: JSON.parse(events).items })}==== START logs for container web of pod shop/web ====\n${lines(klog)}==== END logs for container web of pod shop/web ====\n`,
  ),
  ofRun('junit', 'artifacts/latency/junit.xml'),
  byLine(
    'go-test',
    'go-test.jsonl',
    jsonLines((n) => ({ Time: iso(n), ...goEvents[n - 1], Package: 'shop', Test: 'TestSync' })),
  ),
  whole(
    'ginkgo',
    'ginkgo.json',
    indented([
      {
        SuitePath: '/ci/e2e',
        SuiteDescription: 'Shop',
        SpecReports: [
          {
            LeafNodeType: 'It',
            LeafNodeText: 'syncs',
            State: 'failed',
            Failure: { Message: 'no pod' },
          },
        ],
      },
    ]),
  ),
  whole(
    'pytest',
    'report.json',
    indented({
      created: 1773133200,
      duration: 2,
      exitcode: 1,
      tests: [
        { nodeid: 'test_shop.py::test_sync', outcome: 'failed', call: { longrepr: 'no pod' } },
      ],
    }),
  ),
  ofRun('job', 'prowjob.json'),
  ofRun('job', 'finished.json'),
  whole(
    'intervals',
    'e2e-events.json',
    indented({
      items: [1, 2].map((n) => ({
        level: 'Info',
        locator: 'ns/shop pod/web',
        message: message(n),
        from: iso(n),
        to: iso(n + 1),
      })),
    }),
  ),
  ofRun(
    'summary',
    'artifacts/latency/APIResponsivenessPrometheus_simple_huge-service_2026-03-10T09_22_00Z.json',
  ),
  ofRun('load-test', 'artifacts/latency/generatedConfig_load.yaml'),
  whole(
    'metrics',
    'metrics.txt',
    `# TYPE etcd_disk_wal_fsync_duration_seconds histogram\n${lines((n) => `etcd_disk_wal_fsync_duration_seconds_bucket{le="0.${n}"} ${n}0`)}`,
  ),
  ofRun('unit', 'artifacts/restarts/LocalDNSHungStart/AzureLinuxV3/localdns.service.txt'),
  whole(
    'unit',
    'dns.service',
    '[Unit]\nDescription=DNS\n\n[Service]\nExecStart=/bin/dns\nRestart=always\n',
  ),
  whole('other', 'values.yaml', 'apiVersion: v1\nkind: ConfigMap\ndata:\n  colour: green\n'),
  whole('other', 'settings.json', indented({ colour: 'green', sizes: [1, 2] })),
];
