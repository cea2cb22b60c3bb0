import { utimesSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { toIso } from '../../../src/core/model/time';
import { openFiles, openPath, tempFolder } from '../../support/run';

const klog = (stamp: string) => `I${stamp}.000000       1 main.go:1] tick\n`;

async function timesIn({ store }, file: string) {
  return (await store.find({ file })).map((record) => toIso(record.time));
}

test('a yearless log takes its year from the run, across New Year, and says so', async () => {
  const opened = await openFiles({
    'server.log': klog('1231 23:59:59') + klog('0101 00:00:01'),
    'step.log': '2024-01-01T00:10:00Z done\n',
  });
  expect(await timesIn(opened, 'server.log')).toEqual([
    '2023-12-31T23:59:59.000Z',
    '2024-01-01T00:00:01.000Z',
  ]);
  expect(opened.triage.files.map((file) => file.assumptions)).toEqual([
    [
      'Its times give no year; assumed 2023 and 2024, from the rest of the run.',
      'Its times give no zone; assumed UTC.',
    ],
    [],
  ]);
});

test('with no date in the run, a log was written before it was saved', async () => {
  const folder = tempFolder({ 'server.log': klog('0301 10:00:00') });
  utimesSync(path.join(folder, 'server.log'), new Date(), new Date('2025-12-20'));
  expect(await timesIn(await openPath(folder), 'server.log')).toEqual(['2025-03-01T10:00:00.000Z']);
});

test('a zone that one log of a host shows applies to its others, and to no other host', async () => {
  const line = (host: string) => `Aug 06 10:40:00 ${host} app[1]: later\n`;
  const opened = await openFiles({
    'a/syslog': `2025-08-06T08:38:22.980225+00:00 east kubelet[7]: ${klog('0806 10:38:22')}`,
    'b/journal': line('east'),
    'c/journal': line('west'),
  });
  expect(await timesIn(opened, 'b/journal')).toEqual(['2025-08-06T08:40:00.000Z']);
  expect(await timesIn(opened, 'c/journal')).toEqual(['2025-08-06T10:40:00.000Z']);
});
