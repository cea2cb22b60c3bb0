import { expect, test } from 'vitest';
import { openFiles } from '../../support/run';

const line = (uri: string, index: number) =>
  `I0310 09:00:00.000000       1 httplog.go:132] "HTTP" verb="GET" URI="${uri}" latency="1ms" audit-ID="id-${index}" srcIP="192.0.2.1:1" resp=200\n`;
const log = (uriOf) => Array.from({ length: 25_000 }, (_, i) => line(uriOf(i), i)).join('');

test('a long log of scrapes alone holds no API calls', async () => {
  const { run } = await openFiles({ 'kubelet.log': log(() => '/metrics') });
  expect((await run.latency({})).rows).toEqual([]);
});

test('a long log of mostly scrapes keeps every one of its API calls', async () => {
  const uriOf = (i) => (i % 100 === 7 ? '/api/v1/namespaces/shop/pods/web' : '/metrics');
  const { run } = await openFiles({ 'server.log': log(uriOf) });
  const { rows } = await run.latency({});
  expect(rows.filter((row) => row.resource === 'pods')).toMatchObject([{ count: 250 }]);
});
