import { START } from './audit-lines';
import { openFiles } from './run';

export const NAMESPACE_CONTROLLER = 'system:serviceaccount:kube-system:namespace-controller';
export const EVENTS_ROW =
  'got: &{Resource:events Subresource: Verb:DELETE Scope:namespace Latency:perc50: 300ms, perc90: 52.5s, perc99: 1m0s Count:40 SlowCount:19}; expected perc99 <= 30s';

export const failureText = (rows = EVENTS_ROW) =>
  `[measurement call APIResponsivenessPrometheus - APIResponsivenessPrometheusSimple error: top latency metric: there should be no high-latency requests, but: [${rows}]]`;

export function junit(failure: string, step = 'APIResponsivenessPrometheusSimple') {
  const body = `<failure type="Failure">:0&#xA;${failure.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}&#xA;:0</failure>`;
  return `<testsuite name="ClusterLoaderV2">
<testcase name="shop overall (tests/shop.yaml)" classname="ClusterLoaderV2">${body}</testcase>
<testcase name="shop: [step: 03] gather [00] - ${step}" classname="ClusterLoaderV2">${body}</testcase>
</testsuite>`;
}

export const stamp = (sec: number) =>
  new Date(START + sec * 1000).toISOString().replace('Z', '000Z');
export const klog = (sec: number, source: string, text: string) =>
  `I0310 ${stamp(sec).slice(11, 26)}       1 ${source}] ${text}\n`;
export const flag = (name: string, value: string) =>
  klog(-60, 'flags.go:64', `FLAG: --${name}="${value}"`);

/** One audit event. `rest` goes into its `objectRef`. */
export function call(verb: string, resource: string, atSec: number, tookSec: number, more = {}) {
  const {
    user = 'tester',
    status = { code: 200 },
    annotations,
    ...rest
  } = more as Record<string, never>;
  return `${JSON.stringify({
    ...{ kind: 'Event', apiVersion: 'audit.k8s.io/v1', auditID: `${verb}-${resource}-${atSec}` },
    ...{
      stage: 'ResponseComplete',
      requestURI: `/api/v1/${resource}`,
      verb,
      user: { username: user },
    },
    objectRef: { resource, namespace: 'shop', ...rest },
    responseStatus: status,
    requestReceivedTimestamp: stamp(atSec),
    stageTimestamp: stamp(atSec + tookSec),
    annotations,
  })}\n`;
}

export const repeat = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('');

export function deleteTrace(namespace: string, atSec: number, tookSec: number) {
  const id = `Trace[${atSec + 1}]:`;
  const head = `${id} "Delete" accept:application/json,*/*,audit-id:id-${atSec},client:127.0.0.1,name:,namespace:${namespace},resource:events,scope:namespace,url:/api/v1/namespaces/${namespace}/events,user-agent:kube-controller-manager/v1.34.1 (linux/amd64) kubernetes/abc/${NAMESPACE_CONTROLLER},verb:DELETE (10-Mar-2026 09:00:00.000) (total time: ${tookSec * 1000}ms):`;
  return `${klog(atSec + tookSec, 'trace.go:236', head)}${id} [${tookSec}s] [${tookSec}s] END\n`;
}

export function config(name: string, prefix: string, params = '') {
  return `name: ${name}
automanagednamespaces: 0
namespace:
  prefix: ${prefix}
steps:
- measurements:
  - method: APIResponsivenessPrometheus
    params:
      action: gather
      enableViolations: true
${params}    identifier: APIResponsivenessPrometheusSimple
`;
}

export async function analyse(files: Record<string, string>, rule = 'api-latency') {
  const { run, triage } = await openFiles(files);
  const findings = triage.findings.filter((finding) => finding.rule === rule);
  return { run, triage, findings, facts: findings[0]?.facts, causes: findings[0]?.facts.causes };
}

export function summary(...items: [Record<string, string>, number][]) {
  const dataItems = items.map(([labels, Perc99]) => ({
    data: { Perc50: 10, Perc90: 20, Perc99 },
    unit: 'ms',
    labels,
  }));
  return JSON.stringify({ version: 'v1', dataItems }, null, 2);
}
