import { crc32 } from 'node:zlib';

export const START = Date.parse('2026-03-10T09:00:00Z');

let requests = 0;

/** A made-up audit line, received `atSec` after `START`. */
export function auditLine({
  atSec = 0,
  tookSec = 0.01,
  verb = 'get',
  resource = 'pods',
  namespace = 'shop',
  name = 'web',
  user = 'tester',
  code = 200,
  id = `request-${++requests}`,
} = {}) {
  const stamp = (sec: number) => new Date(START + sec * 1000).toISOString().replace('Z', '000Z');
  return `${JSON.stringify({
    kind: 'Event',
    apiVersion: 'audit.k8s.io/v1',
    level: 'Metadata',
    auditID: id,
    stage: 'ResponseComplete',
    requestURI: `/api/v1/namespaces/${namespace}/${resource}/${name}`,
    verb,
    user: { username: user },
    objectRef: { resource, namespace, name },
    responseStatus: { code },
    requestReceivedTimestamp: stamp(atSec),
    stageTimestamp: stamp(atSec + tookSec),
  })}\n`;
}

export function auditLog(count: number, fields = (index: number) => ({ atSec: index })) {
  const line = (own, index) => auditLine({ id: `${index}-${crc32(JSON.stringify(own))}`, ...own });
  return Array.from({ length: count }, (_, index) => line(fields(index), index)).join('');
}
