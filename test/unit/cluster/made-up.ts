// Made-up objects and audit records.
import { dump } from 'js-yaml';
import { openCluster } from '../../../src/core/cluster';
import { openFiles } from '../../support/run';

export const START = Date.parse('2026-03-10T09:00:00Z');
export const at = (seconds) => START + seconds * 1000;
export const stamp = (seconds) => new Date(at(seconds)).toISOString().replace('.000', '');
export const json = (data) => `${JSON.stringify(data, null, 4)}\n`;
export const yaml = (data) =>
  dump(data, { noArrayIndent: true, sortKeys: true, noRefs: true, skipInvalid: true });
export const list = (...items) => ({ apiVersion: 'v1', items, kind: 'List' });
export const pod = (name, namespace = 'shop') => ({ kind: 'Pod', namespace, name });
export const names = (objects) => objects.map(({ kind, name }) => `${kind}/${name}`);

export function body(kind, name, { metadata = {}, ...rest } = {}) {
  const namespace = ['Node', 'Namespace'].includes(kind) ? undefined : 'shop';
  return {
    apiVersion: 'v1',
    kind,
    metadata: { name, namespace, uid: `uid-${name}`, ...metadata },
    ...rest,
  };
}

export function event(name, reason, message, more = {}) {
  return {
    ...body('Event', `${name}.${reason}`),
    involvedObject: pod(name),
    ...{ type: 'Warning', reason, message, count: 1 },
    ...{ firstTimestamp: stamp(10), lastTimestamp: stamp(10), ...more },
  };
}

/** `target` is `resource[/name[/subresource]]`. The level follows from the bodies given. */
export function audit(seconds, verb, target, more = {}) {
  const { request, response, query = '', user = 'tester', agent = 'kubectl/v1.34.0' } = more;
  const {
    namespace = 'shop',
    stage = 'ResponseComplete',
    code = verb === 'create' ? 201 : 200,
  } = more;
  const [resource, name, subresource] = target.split('/');
  return `${JSON.stringify({
    ...{ kind: 'Event', apiVersion: 'audit.k8s.io/v1' },
    level: response ? 'RequestResponse' : request ? 'Request' : 'Metadata',
    ...{ auditID: `${verb}-${target}-${seconds}`, stage, verb },
    requestURI: `/api/v1/namespaces/${namespace}/${target}${query}`,
    ...{ user: { username: user }, userAgent: agent },
    objectRef: { resource, namespace, name, subresource },
    responseStatus: stage === 'RequestReceived' ? undefined : { code },
    ...{ requestObject: request, responseObject: response },
    ...{ requestReceivedTimestamp: stamp(seconds), stageTimestamp: stamp(seconds) },
  })}\n`;
}

/** As GitHub Actions stamps each line. */
export const stamped = (text, seconds = 600) =>
  text.replace(/^/gm, `${stamp(seconds).replace('Z', '.0000000Z')} `);

export async function openModel(files) {
  const opened = await openFiles(files);
  return { ...opened, cluster: openCluster(opened.store) };
}
