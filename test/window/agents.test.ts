import assert from 'node:assert/strict';
import { beforeEach, it } from 'mocha';
import * as vscode from 'vscode';
import { twin } from '../support/many-runs';
import { openRun, resetWindow, sampleRun, setSetting, tempFolder } from './support';

async function ask(tool, input = {}) {
  const options = { input, toolInvocationToken: undefined };
  const { content } = await vscode.lm.invokeTool(`inquest_${tool}`, options);
  return JSON.parse(content[0].value);
}

beforeEach(resetWindow);

it('tells an agent that no run is open, and opens none for it', async () => {
  await assert.rejects(ask('triage'), /No run is open/);
  await assert.rejects(ask('triage', { run: sampleRun }), /is not an open run/);
});

it('answers of the run that is shown, with places in the workspace', async () => {
  await openRun(sampleRun);
  const { failures } = await ask('triage');
  const { reason, source } = failures.find(({ name }) => name === 'test_toggle_metrics');
  assert.equal(source, 'tests/network/test_reconfigure.py:24');
  const { lines } = await ask('evidence', { file: reason.file, line: reason.line, before: 0 });
  assert.ok(lines[0].quoted.includes(reason.quoted));
  assert.equal((await ask('unit', { unit: 'systemd/localdns.service' })).unit, 'localdns.service');
  await assert.rejects(ask('query', { query: 'nodee:x' }), /Unknown field "nodee"/);
});

it('takes open runs by name, and hides addresses unless the setting says otherwise', async () => {
  await openRun(tempFolder(twin(4, true), 'red'));
  await openRun(tempFolder(twin(5, false), 'green'));
  const { new: news } = await ask('compare', { passing: 'green' });
  assert.match(news.find(({ kind }) => kind === 'messages').quoted, /bad checksum/);
  const firstLine = async () =>
    (await ask('query', { run: 'red', query: 'refused' })).records[0].quoted;
  assert.match(await firstLine(), /https:\/\/ip-\d+:6443/);
  await setSetting('inquest.share.anonymize', false);
  assert.match(await firstLine(), /https:\/\/10\.[\d.]+:6443/);
});
