import { dump } from 'js-yaml';
import { expect, test } from 'vitest';
import { openFiles } from '../../support/run';

const backOff = {
  apiVersion: 'v1',
  count: 4,
  involvedObject: {
    kind: 'Pod',
    namespace: 'shop',
    name: 'cart-0',
    fieldPath: 'spec.containers{app}',
  },
  kind: 'Event',
  lastTimestamp: '2026-03-10T09:05:00Z',
  message:
    'Back-off restarting failed container app in pod cart-0, which is a long enough line to fold',
  metadata: {
    name: 'cart-0.1',
    namespace: 'shop',
    uid: 'u1',
    managedFields: [{ manager: 'kubelet' }],
  },
  reason: 'BackOff',
  source: { component: 'kubelet', host: 'worker-1' },
  type: 'Warning',
};
const scheduled = {
  metadata: { name: 'cart-0.2', namespace: 'shop', uid: 'u2' },
  eventTime: '2026-03-10T09:00:00.250000Z',
  series: { count: 2, lastObservedTime: '2026-03-10T09:06:00.500000Z' },
  reportingController: 'default-scheduler',
  reportingInstance: 'default-scheduler-master-0',
  regarding: { kind: 'Pod', namespace: 'shop', name: 'cart-0' },
  note: 'Assigned',
  reason: 'Scheduled',
  type: 'Normal',
};
const items = [backOff, scheduled];
const indented = (data) => `${JSON.stringify(data, null, 4)}\n`;
const yaml = (data) => dump(data, { noArrayIndent: true });
const yamlList = `---\n${yaml({ apiVersion: 'v1', items, kind: 'EventList' })}`;

async function read(text) {
  const { store, triage } = await openFiles({ dump: text });
  return { file: triage.files[0], records: await store.find({ source: 'event' }) };
}

test.each(
  Object.entries({
    'an indented List': indented({ apiVersion: 'v1', items, kind: 'List' }),
    'a minified EventList': JSON.stringify({ kind: 'EventList', metadata: {}, items }),
    'a bare array': JSON.stringify(items),
    'JSON lines': items.map((item) => JSON.stringify(item)).join('\n'),
    'a watch': items.map((object) => indented({ type: 'ADDED', object })).join(''),
    'two lists in a row': items.map((item) => indented({ items: [item] })).join(''),
    'YAML with kind after items': yamlList,
    'YAML with indented dashes': dump({ kind: 'List', items }),
    'coloured JSON': indented({ items }).replace(/"\w+":/g, '\x1b[34;1m$&\x1b[0m'),
    'coloured YAML': yamlList.replace(/^\w+:/gm, '\x1b[36m$&\x1b[0m'),
    'YAML documents': items.map(yaml).join('---\n'),
    'a YAML sequence': yaml(items),
    'YAML with a BOM and CRLF': `\uFEFF${yamlList.replaceAll('\n', '\r\n')}`,
    'YAML between prompts': `me@box:~$ oc get events -o yaml\nWarning: a: b\n${yamlList}me@box:~$ `,
    'JSON below a prompt': `[core@box ~]$ oc get events -o json\n\n${indented({ items })}`,
  }),
)('reads %s', async (_, text) => {
  const { file, records } = await read(text);
  expect(file).toMatchObject({ format: 'events', records: 2, skippedLines: 0, problems: [] });
  expect(records).toMatchObject([
    {
      time: Date.parse('2026-03-10T09:05:00Z'),
      message: backOff.message,
      namespace: 'shop',
      kind: 'Pod',
      pod: 'cart-0',
      container: 'app',
      reason: 'BackOff',
      level: 'warning',
      node: 'worker-1',
      program: 'kubelet',
    },
    {
      time: Date.parse('2026-03-10T09:06:00.5Z'),
      message: 'Assigned',
      level: 'info',
      node: 'master-0',
      fields: { count: 2, involvedObject: { name: 'cart-0' } },
    },
  ]);
  expect(records[0].text).not.toContain('managedFields');
});

test('each event has the line that it starts on', async () => {
  const { records } = await read(yamlList);
  const lines = yamlList.split('\n');
  expect(records.map(({ line }) => lines[line - 1])).toEqual(['- apiVersion: v1', '- metadata:']);
});

test.each([
  [null, '2026-03-10T09:00:00.123Z'],
  ['2026-03-10T09:00:00Z', '2026-03-10T09:00:00.123Z'],
  ['2026-03-10T09:07:00Z', '2026-03-10T09:07:00.000Z'],
])('with lastTimestamp %s, the name dates the event %s', async (lastTimestamp, expected) => {
  const nanoseconds = BigInt(Date.parse('2026-03-10T09:00:00.123Z')) * 1_000_000n;
  const metadata = {
    name: `a.${nanoseconds.toString(16)}`,
    creationTimestamp: '2027-01-01T00:00:00Z',
  };
  const { records } = await read(indented({ ...backOff, lastTimestamp, metadata }));
  expect(records[0].time).toBe(Date.parse(expected));
});

test.each([indented({ items }), yamlList])('a cut list keeps its whole items', async (text) => {
  const { file, records } = await read(text.slice(0, text.indexOf('Assigned') + 3));
  expect(records.map(({ reason }) => reason)).toEqual(['BackOff']);
  expect(file.skippedLines).toBe(1);
});

test('a cut line costs only itself', async () => {
  const line = JSON.stringify(backOff);
  const { file } = await read([line, line.slice(0, 40), line, line.slice(0, 19), line].join('\n'));
  expect(file).toMatchObject({ records: 3, skippedLines: 2 });
});

test('an item whose aliases explode is refused, and the rest are read', async () => {
  const levels = Array.from({ length: 12 }, (_, n) => {
    return `  a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`).join(', ')}]\n`;
  });
  const bomb = `- involvedObject: {}\n  a0: &a0 [x]\n${levels.join('')}`;
  const { file } = await read(yamlList.replace('items:\n', `items:\n${bomb}`));
  expect(file).toMatchObject({ records: 2, skippedLines: 1 });
  expect(file.problems[0].message).toContain('aliases');
});

test('an oversized item is refused, and the rest are read', async () => {
  const { file } = await read(indented([backOff, { note: 'x'.repeat(17_000_000) }, scheduled]));
  expect(file).toMatchObject({ records: 2, skippedLines: 1 });
  expect(file.problems[0].message).toContain('larger than 16 MB');
});

test('an audit event that carries an Event is not one', async () => {
  const audit = {
    kind: 'Event',
    apiVersion: 'audit.k8s.io/v1',
    auditID: 'a1',
    stage: 'ResponseComplete',
    verb: 'create',
    requestURI: '/api/v1/namespaces/shop/events',
    requestReceivedTimestamp: '2026-03-10T09:00:00.000000Z',
    requestObject: backOff,
  };
  for (const text of [JSON.stringify(audit), yaml(audit)]) {
    expect((await read(text)).records).toEqual([]);
  }
});
