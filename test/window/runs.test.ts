import assert from 'node:assert/strict';
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeEach, it } from 'mocha';
import * as vscode from 'vscode';
import { toUri } from '../../src/extension/documents/address';
import { gzip, tar } from '../support/archives';
import {
  eventually,
  notification,
  openRun,
  page,
  palette,
  quickPickRow,
  resetWindow,
  sampleRun,
  screenshot,
  services,
  tempFolder,
} from './support';

const { executeCommand } = vscode.commands;
const entry = (message) => `2026-03-10T09:00:00+0000 worker-a kubelet[812]: ${message}\n`;
const download = (test) =>
  gzip(
    tar({
      'junit.xml': `<testsuite><testcase name="${test}"><failure>${test} broke</failure></testcase></testsuite>`,
      'journal.txt': entry(`during ${test}`),
    }),
  );
const saved = (content, name = 'artifacts.tar.gz', folder = 'run') =>
  path.join(tempFolder({ [name]: content }, folder), name);
const journalOf = (run) => ({
  file: run.triage.files.find((file) => file.path.endsWith('journal.txt')).path,
  line: 1,
});
const shownText = () => vscode.window.activeTextEditor?.document.getText();

/** Looks in the list of notifications, since the window drops toasts that come in a burst. */
async function says(message) {
  await executeCommand('notifications.showList');
  await notification(message).waitFor();
  await executeCommand('notifications.clearAll');
}

/** Enough other runs to put the first one's process to rest. */
async function openThreeMore() {
  for (const name of ['a', 'b', 'c']) await openRun(tempFolder({ 'journal.txt': entry(name) }));
}

beforeEach(resetWindow);

it('reads an archive again that was overwritten while other runs were shown', async () => {
  const archive = saved(download('old'));
  const run = await openRun(archive);
  await openThreeMore();
  writeFileSync(archive, download('new'));
  await executeCommand('inquest.switchRun', { run });
  await says('artifacts.tar.gz has changed on disk, so it is read again.');
  await eventually(() => assert.equal(run.triage.tests[0].name, 'new'));
});

it('opens no line of a new download for a finding of the old one', async () => {
  const archive = saved(download('old'));
  const run = await openRun(archive);
  const { runs } = await services();
  writeFileSync(archive, download('new'));
  await runs.reveal(run, journalOf(run));
  assert.equal(shownText(), undefined);
  await says('has changed on disk');
  await eventually(() => run.state === 'ready');
  await runs.reveal(run, journalOf(run));
  assert.match(shownText(), /during new/);
});

it('notices a new download when a line is opened from outside its own views', async () => {
  const archive = saved(download('old'));
  const run = await openRun(archive);
  writeFileSync(archive, download('new'));
  await executeCommand(
    'vscode.open',
    toUri({ run: run.path, file: journalOf(run).file, page: null }),
  );
  await says('has changed on disk');
  await eventually(() => assert.match(shownText(), /during new/));
});

it('keeps a run as it was when Re-index is cancelled', async () => {
  const folder = tempFolder({ 'journal.txt': entry('up') }, 'large');
  const run = await openRun(folder);
  const { triage } = run;
  const { runs } = await services();
  // Far more than can be read before the click.
  const lines = Array.from({ length: 100_000 }, (_, index) => entry(`request ${index}`));
  const endless = path.join(folder, 'endless.gz');
  writeFileSync(endless, Buffer.concat(Array(400).fill(gzipSync(lines.join('')))));

  const reindexing = executeCommand('inquest.reindexRun').then(() => rmSync(endless));
  await notification('Re-indexing large').getByRole('button', { name: 'Cancel' }).click();
  await reindexing;
  await says('Re-indexing large was cancelled.');
  assert.deepEqual([runs.all.length, run.state, run.triage === triage], [1, 'ready', true]);
  await runs.reveal(run, { file: 'journal.txt', line: 1 });
  assert.match(shownText(), /up/);
});

it('shows progress until the first line of a compressed file is read', async () => {
  const run = await openRun(tempFolder({ 'journal.gz': gzipSync(entry('unpacked')) }));
  const { engine } = run;
  // The file is as slow as a large one, on any machine: it is read once the progress is seen.
  const seen = notification('Reading journal.gz…').waitFor();
  const lines = (request) => seen.then(() => engine.lines(request));
  run.engine = new Proxy(engine, { get: (_, name) => (name === 'lines' ? lines : engine[name]) });
  await (await services()).runs.reveal(run, { file: 'journal.gz', line: 1 });
  await seen;
  assert.match(shownText(), /unpacked/);
  await notification('Reading journal.gz…').waitFor({ state: 'hidden' });
});

it('tells two downloads of one name apart, in an order that does not depend on use', async () => {
  const downloads = tempFolder({
    'monday/artifacts.tar.gz': download('one'),
    'friday/artifacts.tar.gz': download('two'),
  });
  const { runs } = await services();
  const monday = await openRun(path.join(downloads, 'monday', 'artifacts.tar.gz'));
  const friday = await openRun(path.join(downloads, 'friday', 'artifacts.tar.gz'));
  assert.deepEqual(
    runs.all.map(({ name }) => name),
    ['friday/artifacts.tar.gz', 'monday/artifacts.tar.gz'],
  );
  await runs.close(friday);
  assert.equal(monday.name, 'artifacts.tar.gz');
});

it('says on Switch Run that one run is open, and offers another', async () => {
  await openRun(tempFolder({ 'journal.txt': entry('alone') }, 'job-7'));
  await palette('Inquest: Switch Run');
  await notification('job-7 is the only open run.')
    .getByRole('button', { name: 'Open Another Run…' })
    .click();
  await quickPickRow('Archive or File').waitFor();
  await page.keyboard.press('Escape');
});

it('names the cause in an evidence tab whose archive has moved', async () => {
  const archive = saved(download('old'));
  const run = await openRun(archive);
  await (await services()).runs.reveal(run, journalOf(run));
  renameSync(archive, `${archive}.moved`);
  // As after a reload, the run is looked for again and the tab is filled again.
  await executeCommand('inquest.reindexRun');
  await executeCommand('workbench.action.files.revert');
  await eventually(() =>
    assert.equal(
      shownText(),
      `This file cannot be shown, because ${archive} was moved or deleted.`,
    ),
  );
  await screenshot('evidence-moved');
});

it('names the cause for an empty file and for the stump of an archive', async () => {
  await services();
  await executeCommand('inquest.openRun', saved('', 'empty.tar.gz'));
  await says('empty.tar.gz: it is empty (0 bytes), so the download probably failed.');
  await executeCommand('inquest.openRun', saved(download('old').subarray(0, 100), 'stump.tar.gz'));
  await says(/stump\.tar\.gz: it is cut short after 100 bytes/);
});

it("finds the sample's load test in its config, and its step in the config's module", async () => {
  const { triage } = await openRun(sampleRun);
  const sources = triage.tests
    .filter(({ name, status }) => name.startsWith('huge-service') && status === 'failed')
    .map(({ source }) => source?.file);
  assert.deepEqual(sources.sort(), [
    'load-tests/huge-service/config.yaml',
    'load-tests/huge-service/modules/measurements.yaml',
  ]);
  await palette('Inquest: Go to Failed Test');
  await quickPickRow(/overall/).click();
  await eventually(() => assert.match(vscode.window.activeTextEditor.document.fileName, /config/));
});
