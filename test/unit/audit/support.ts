import { auditFormats } from '../../../src/core/formats/audit';

export const RECEIVED = Date.parse('2026-03-10T09:00:00Z') + 250.125;

export function event(changes = {}) {
  return {
    kind: 'Event',
    apiVersion: 'audit.k8s.io/v1',
    level: 'Metadata',
    auditID: 'a1',
    stage: 'ResponseComplete',
    requestURI: '/api/v1/namespaces/shop/pods/web/status?timeout=5s',
    verb: 'get',
    user: { username: 'system:admin', groups: ['system:masters'] },
    userAgent: 'kubectl/v1.34.3',
    objectRef: { resource: 'pods', namespace: 'shop', name: 'web', subresource: 'status' },
    responseStatus: { metadata: {}, code: 200 },
    requestReceivedTimestamp: '2026-03-10T09:00:00.250125Z',
    stageTimestamp: '2026-03-10T09:00:01.750125Z',
    annotations: { 'authorization.k8s.io/decision': 'allow' },
    ...changes,
  };
}

export const line = (changes = {}) => JSON.stringify(event(changes));

export function headOf(content, path = 'audit.log') {
  const all = Buffer.from(content);
  const bytes = all.subarray(0, 65_536);
  return { path, bytes, text: bytes.toString(), complete: all.length === bytes.length };
}

export function formatOf(content) {
  const head = headOf(content);
  return auditFormats.find((format) => format.recognises(head));
}

/** Reads `content` in blocks that each end at the first line end after `blockBytes`. */
export async function read(
  content,
  { path = 'audit.log', blockBytes = 1 << 20, format, isCompressed } = {},
) {
  const bytes = Buffer.from(content);
  const result = { rows: [], texts: [], stored: [], skipped: [], batches: 0, lineEnds: 0 };
  async function* lines() {
    for (let offset = 0; offset < bytes.length;) {
      const end = bytes.indexOf('\n', offset + blockBytes - 1) + 1 || bytes.length;
      const block = Buffer.from(bytes.subarray(offset, end));
      yield { bytes: block, offset };
      block.fill('!');
      offset = end;
    }
  }
  const sink = {
    skipLine: (number) => result.skipped.push(number),
    countLines: (count) => (result.lineEnds += count),
    batch(batch) {
      result.batches++;
      for (let at = 0; at < batch.count; at++) {
        const [offset, length] = [batch.offset[at], batch.length[at]];
        const stored = batch.storedText.get(at)?.toString();
        result.rows.push(rowOf(batch, at));
        result.texts.push(stored ?? bytes.toString('utf8', offset, offset + length));
        if (stored !== undefined) result.stored.push(batch.line[at]);
      }
    },
  };
  await (format ?? formatOf(bytes)).read({ head: headOf(bytes, path), lines, isCompressed }, sink);
  return result;
}

const valuesOf = (column) => (column.split ??= column.values.toString().split('\n'));

function rowOf(batch, at) {
  const row = {};
  for (const key of ['line', 'time', 'duration', 'code', 'flags']) row[key] = batch[key][at];
  for (const [field, column] of Object.entries(batch.text)) {
    const value = column?.codes ? valuesOf(column)[column.codes[at]] : column;
    if (value) row[field] = value;
  }
  return row;
}
