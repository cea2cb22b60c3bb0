import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { tar as tarOf } from '../../support/archives';
import { auditLog } from '../../support/audit-lines';
import { openFiles, openPath, tempFolder } from '../../support/run';

const tar = tarOf({ 'artifacts/audit.log': auditLog(400), 'artifacts/b.log': 'last\n' });
const problemsOf = ({ triage }) => triage.files.flatMap((file) => file.problems);
const openAlone = (name, bytes) => openPath(path.join(tempFolder({ [name]: bytes }), name));

test.each([
  ['a.tar', tar],
  ['a.tar.gz', gzipSync(tar)],
  ['a.zip', Buffer.concat([Buffer.from('PK\x03\x04'), Buffer.alloc(22), Buffer.of(200, 0), tar])],
])('100 bytes of %s get one sentence', async (file, whole) => {
  await expect(openAlone(file, whole.subarray(0, 100))).rejects.toThrow(
    /^Cannot open \S+: it is cut short after 100 bytes, before any of its content, so the download probably failed\.$/,
  );
  const beside = await openFiles({ [file]: whole.subarray(0, 100), 'a.log': 'fine\n' });
  expect(problemsOf(beside)).toMatchObject([{ file, kind: 'cut' }]);
});

test('an empty file is a problem if it is the run or an archive, but not if it is a log', async () => {
  await expect(openAlone('a.log', '')).rejects.toThrow(/a\.log: it is empty \(0 bytes\)\.$/);
  expect(
    problemsOf(await openFiles({ 'a.log': '', 'c.log': 'fine\n', 'b.tar.gz': '' })),
  ).toMatchObject([{ file: 'b.tar.gz', kind: 'cut' }]);
});

test('a download that is cut further on says so once, and names the member', async () => {
  const packed = gzipSync(tar);
  const problems = problemsOf(await openAlone('a.tgz', packed.subarray(0, packed.length / 2)));
  expect(problems.filter(({ kind }) => kind === 'cut').map(({ file }) => file)).toEqual([
    'a.tgz!artifacts/audit.log',
    'a.tgz',
  ]);
});
