import { readdirSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { openFiles } from '../../support/run';
import { line } from './support';

const log = `${line()}\r\nmaster-1 ${line({ auditID: 'a2', responseStatus: { code: 503 } })}\r\n`;

test.each([
  ['plain', Buffer.from(log)],
  ['with a BOM', Buffer.from(`\ufeff${log}`)],
  ['in UTF-16', Buffer.from(`\ufeff${log}`, 'utf16le')],
  ['after a run of NULs', Buffer.concat([Buffer.alloc(3e6), Buffer.from(log)])],
  ['gzipped', gzipSync(log)],
])('records of a log %s can be read back from the store', async (_, bytes) => {
  const { store } = await openFiles({ 'openshift-apiserver/master-0-audit.log': bytes });
  const message = 'get /api/v1/namespaces/shop/pods/web/status';
  expect(await store.find({ source: 'audit', server: 'openshift-apiserver' })).toMatchObject([
    { line: 1, node: 'master-0', message: `${message} 200`, text: line() },
    { line: 2, node: 'master-1', message: `${message} 503`, fields: { auditID: 'a2' } },
  ]);
  expect(store.files).toMatchObject([{ format: 'audit', records: 2, skippedLines: 0 }]);
});

test('triage of a compressed log with refusals and bodies does not expand it', async () => {
  const write = { verb: 'patch', level: 'RequestResponse' };
  const lines = [
    line({ auditID: 'a', responseStatus: { code: 403, message: 'pods is forbidden: no' } }),
    line({ auditID: 'b', ...write, requestObject: { status: { phase: 'Failed' } } }),
  ];
  const { run, store } = await openFiles({ 'audit.log.gz': gzipSync(`${lines.join('\n')}\n`) });
  await run.triage({});
  expect((await store.find({})).map(({ text }) => text)).toEqual(lines);
  expect(readdirSync(store.contents.folder).filter((name) => /^spool/.test(name))).toEqual([]);
});
