import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { formats } from '../../../src/core/formats';
import { auditLine, auditLog } from '../../support/audit-lines';
import { openFiles, openPath, tempFolder } from '../../support/run';

const journal = (count: number) =>
  Array.from(
    { length: count },
    (_, i) => `2026-03-10T09:00:00+0000 host-${i % 3} app[1]: entry ${i}\n`,
  ).join('');

test('workers over ranges give what one pass gives', async () => {
  const folder = tempFolder({
    'audit.log': `${auditLog(300)}{"kind":"Event","cut\n${auditLog(300)}`,
    journal: journal(3000),
  });
  const summary = async (options) => {
    const { store, triage } = await openPath(folder, options);
    const records = (await store.find({})).map(({ id, ...record }) => record);
    return { records, files: triage.files, segments: store.allSegments.length };
  };
  const whole = await summary({});
  const split = await summary({ threads: 2, rangeBytes: 20_000 });
  expect(split.segments).toBeGreaterThan(whole.segments + 10);
  expect(split.records).toEqual(whole.records);
  expect(split.files).toEqual(whole.files);
  expect(split.files[0].problems).toMatchObject([{ line: 301 }]);
});

test('a file of several segments keeps every record and line', async () => {
  const { run, store } = await openFiles({ 'journal.gz': gzipSync(journal(140_000)) });
  const page = await run.records({ query: 'node:host-1', offset: 46_666, limit: 5 });
  expect(page).toMatchObject({
    total: 46_667,
    records: [{ line: 140_000, message: 'entry 139999' }],
  });
  const seam = await store.readLines('journal.gz', 65_535, 65_536);
  expect(seam.map((record) => record.message)).toEqual(['entry 65534', 'entry 65535']);
  expect(await run.lines({ file: 'journal.gz', from: 139_999, count: 9 })).toEqual({
    from: 139_999,
    totalLines: 140_000,
    lines: [expect.stringMatching(/entry 139998$/), expect.stringMatching(/entry 139999$/)],
  });
});

test('a log collected twice counts once; one that only starts alike adds what is its own', async () => {
  const { triage } = await openFiles({
    'early/audit.log': auditLog(5),
    'late/audit.log': auditLog(9),
    'late/copy.log.gz': gzipSync(auditLog(9)),
    'other/audit.log': auditLog(4) + auditLine({ atSec: 77 }),
  });
  expect(triage.files.map(({ records, duplicateOf }) => [records, duplicateOf])).toEqual([
    [0, 'late/audit.log'],
    [9, null],
    [0, 'late/audit.log'],
    [1, null],
  ]);
  expect(triage.records.audit).toBe(10);
});

test('two pods or nodes that logged the same lines both count', async () => {
  const line = '2026-03-10T09:00:00Z FATAL cannot reach the database\n';
  const { run } = await openFiles({
    'pods/shop_cart-0_app.log': line,
    'pods/shop_cart-1_app.log': `${line}2026-03-10T09:00:01Z exiting\n`,
    'namespaces/shop/pods/cart-0/app/app/logs/current.log': line,
    'copy.log': line,
    'nodes/worker-1/agent.log': line.replace('database', 'gateway'),
    'nodes/worker-2/agent.log': line.replace('database', 'gateway'),
    'nodes/worker-2.internal/agent.log': line.replace('database', 'gateway'),
  });
  const counts = async (field, query) =>
    (await run.countBy({ query, field })).groups.map(({ count }) => count);
  expect(await counts('pod', 'database')).toEqual([1, 1]);
  expect(await counts('node', 'gateway')).toEqual([1, 1]);
});

test('the same drop-in or result in two places is read in both', async () => {
  const dropIn = '[Service]\nRestartSec=5\n';
  const finished = '{"timestamp":1773133200,"passed":false,"result":"FAILURE"}';
  const { triage } = await openFiles({
    'a.service.d/10-retry.conf': dropIn,
    'b.service.d/10-retry.conf': dropIn,
    'artifacts/step/finished.json': finished,
    'finished.json': finished,
    'started.json': '{"timestamp":1773129600}',
  });
  expect(triage.files.filter((file) => file.duplicateOf)).toEqual([]);
  expect(triage.job.result).toBe('FAILURE');
});

test('a read that the system failed is tried again at the next opening', async () => {
  const [folder, cacheDir] = [
    tempFolder({ journal: journal(3), 'audit.log': auditLog(2) }),
    tempFolder(),
  ];
  const failure = Object.assign(new Error('EIO: i/o error, read'), { syscall: 'read' });
  const audit = formats.find(({ name }) => name === 'audit');
  vi.spyOn(audit, 'read').mockRejectedValueOnce(failure);
  onTestFinished(() => void vi.restoreAllMocks());
  expect((await openPath(folder, { cacheDir })).triage.records.audit).toBe(0);
  expect((await openPath(folder, { cacheDir })).triage.records.audit).toBe(2);
});

test('a closed run does not open its index again', async () => {
  const { run, store } = await openFiles({ journal: journal(3) });
  await run.close();
  await expect(store.find({})).rejects.toThrow(/was closed/);
});

test('small files are reported before a large one is done', async () => {
  const early = [];
  const { triage } = await openFiles(
    { 'a-large-audit.log': auditLog(45_000), journal: journal(3) },
    { onEarlyTriage: (result) => early.push(result.records) },
  );
  expect(early).toEqual([{ audit: 0, journal: 3, event: 0, log: 0 }]);
  expect(triage.records).toMatchObject({ audit: 45_000, journal: 3 });
});

test('progress moves while one compressed file is read', async () => {
  const packed = gzipSync(auditLog(30_000));
  const done = [];
  const onProgress = ({ phase, bytesDone }) => phase === 'indexing' && done.push(bytesDone);
  await openFiles({ 'audit.log.gz': packed }, { threads: 1, onProgress });
  expect(done.length).toBeGreaterThan(2);
  expect(done).toEqual(done.toSorted((a, b) => a - b));
  expect(done.at(-1)).toBe(packed.length);
});

test('indexing can be cancelled', async () => {
  const stop = new AbortController();
  const options = { signal: stop.signal, onProgress: () => stop.abort(), rangeBytes: 50_000 };
  await expect(openFiles({ 'audit.log': auditLog(9000) }, options)).rejects.toMatchObject({
    name: 'AbortError',
  });
});

test('a run with nothing readable says why', async () => {
  await expect(openFiles({})).rejects.toThrow(/Nothing readable in .*: it holds no files/);
  await expect(
    openFiles({ 'logs.tar': '<!DOCTYPE html><html><title>Sign in</title></html>' }),
  ).rejects.toThrow(/Nothing readable in .*logs\.tar: .*HTML/);
});
