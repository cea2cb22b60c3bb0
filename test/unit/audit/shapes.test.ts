import { describe, expect, test } from 'vitest';
import { dump } from 'js-yaml';
import { event, formatOf, line, read, RECEIVED } from './support';

const indented = (data) => `${JSON.stringify(data, null, 2)}\n`;
const yaml = (data, options = {}) => dump(data, { skipInvalid: true, ...options });
const events = [event({ requestObject: { items: [{ note: '}"{' }] } }), event({ verb: 'list' })];
const list = { kind: 'EventList', apiVersion: 'audit.k8s.io/v1', metadata: {}, items: events };
const bare = { kind: undefined, apiVersion: undefined };

describe.each([
  ['indented documents', events.map(indented).join('')],
  ['an indented array', indented(events)],
  ['an indented EventList', indented(list)],
  [
    'an array with one event to a line',
    `[\n${events.map((e) => JSON.stringify(e)).join(',\n')}\n]\n`,
  ],
  ['YAML documents', events.map((e) => yaml(e)).join('---\n')],
  ['a YAML sequence', yaml(events)],
  ['a YAML EventList', yaml(list)],
  ['a YAML EventList from kubectl', yaml(list, { noArrayIndent: true, sortKeys: true })],
])('%s', (_, text) => {
  test.each([
    ['as written', text],
    ['with a banner and CRLF', `$ cat events\n\n${text}`.replaceAll('\n', '\r\n')],
  ])('%s', async (_, content) => {
    const { rows, texts } = await read(content, { blockBytes: 50 });
    expect(texts.map((json) => JSON.parse(json))).toEqual(events);
    expect(rows.map((row) => row.time)).toEqual([RECEIVED, RECEIVED]);
    expect(rows[1].line).toBeGreaterThan(rows[0].line);
  });
});

test('a cut document costs only itself', async () => {
  const cut = indented(event()).split('\n').slice(0, 9).join('\n');
  const { rows, skipped } = await read(`${cut}\n${indented(event({ verb: 'list' }))}${cut}`);
  expect([rows.map((row) => `${row.line} ${row.verb}`), skipped]).toEqual([['10 list'], [1, 41]]);
});

test('YAML that is cut in its last line loses that line', async () => {
  const { rows, skipped } = await read(`${yaml(event())}sourceIPs: ["10.0`);
  expect([rows.length, skipped]).toEqual([1, [yaml(event()).split('\n').length]]);
});

test('a YAML alias that holds itself costs only its document', async () => {
  const looped = `${yaml(event())}requestObject: &self [*self]\nresponseObject: {}\n`;
  const { rows, skipped } = await read(`${looped}---\n${yaml(event({ verb: 'list' }))}`);
  expect([rows.map((row) => row.verb), skipped]).toEqual([['list'], [1]]);
});

test.each([
  ['a line', line(bare)],
  ['indented JSON', indented(event(bare))],
  ['YAML', yaml(event(bare))],
  ['a line longer than the head', line({ ...bare, requestObject: 'x'.repeat(1e5) })],
])('an event with no kind: %s', async (_, text) => {
  expect((await read(text)).rows).toMatchObject([{ verb: 'get', code: 200 }]);
});

test.each([
  ['indented JSON', indented],
  ['YAML', yaml],
])('a first document longer than the head: %s', async (_, write) => {
  const text = write(event({ requestObject: Array(20_000).fill('item') }));
  expect((await read(text)).rows).toHaveLength(1);
});

test('the legacy text format, with stages and from before them', async () => {
  const request = String.raw`ip="::1" method="GET" user="admin" groups="\"system:masters\"" as="<self>" namespace="shop" uri="/api/v1/namespaces/shop/pods/web/log?follow=true"`;
  const { rows, skipped } = await read(
    [
      `2017-03-21T03:57:09.5-04:00 AUDIT: id="1" ${request}`,
      `2017-03-21T03:57:10Z AUDIT: id="2" stage="ResponseComplete" ${request} response="404"`,
      '2017-03-21T03:57:11.5-04:00 AUDIT: id="1" response="200"',
      '2017-03-21T03:57:12Z AUDIT: id="3" stage="ResponseComplete" ip="::1" meth',
    ].join('\n'),
  );
  const target = { verb: 'get', user: 'admin', resource: 'pods', name: 'web', subresource: 'log' };
  expect(rows).toMatchObject([
    { ...target, stage: 'RequestReceived', time: Date.parse('2017-03-21T07:57:09.5Z') },
    { ...target, stage: 'ResponseComplete', code: 404 },
    { ...target, stage: 'ResponseComplete', code: 200, duration: 2 },
  ]);
  expect(skipped).toEqual([4]);
});

test.each([
  ['a core Event', '{"kind":"Event","apiVersion":"v1","reason":"Killing","message":"auditID a1"}'],
  [
    'a digest of failures',
    '{"auditID":"a1","serverCode":500,"verb":"get","requestURI":"/api","user":"admin","stage":"ResponseComplete"}',
  ],
  ['a client log', '{"sent":"2026-03-10T09:00:00Z","auditID":"a1","method":"GET","path":"/api"}'],
  ['Linux auditd', 'type=SYSCALL msg=audit(1773133200.250:41): arch=c000003e syscall=59'],
  [
    'a Policy',
    'apiVersion: audit.k8s.io/v1\nkind: Policy\nomitStages: [RequestReceived]\nrules:\n- level: Metadata\n',
  ],
  ['a Policy in JSON', indented({ kind: 'Policy', apiVersion: 'audit.k8s.io/v1', rules: [] })],
  [
    'a server log that quotes an event',
    `E0310 09:00:00.250125 1 metrics.go:110] Impacted events: ${line()}\n`,
  ],
  [
    'a build log that prints an event',
    `${'Step 1: building the test image now\n'.repeat(80)}${line()}\n`,
  ],
])('leaves alone %s', (_, text) => {
  expect(formatOf(text)).toBeUndefined();
});
