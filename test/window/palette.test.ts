import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeEach, describe, it } from 'mocha';
import * as vscode from 'vscode';
import {
  capture,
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
  treeRow,
  webviewFrame,
  workspace,
  writeFiles,
} from './support';

const { executeCommand } = vscode.commands;
const entry = (message: string) => `2026-03-10T09:00:00+0000 worker-a kubelet[812]: ${message}\n`;
const passed = '<testsuite><testcase name="starts"/></testsuite>';

/** Looks in the list of notifications, since the window drops toasts that come in a burst. */
async function says(message: string | RegExp): Promise<void> {
  await executeCommand('notifications.showList');
  await notification(message).waitFor();
  await executeCommand('notifications.clearAll');
}

async function showsPage(title: string): Promise<void> {
  await eventually(async () => {
    const frame = await webviewFrame('h1');
    return (await frame.locator('h1').innerText()).includes(title);
  });
}

describe('commands with no run open', () => {
  beforeEach(resetWindow);

  for (const command of [
    'explainFailure',
    'nextFinding',
    'previousFinding',
    'goToFailedTest',
    'showTimeline',
    'queryRecords',
    'classifyLateRequests',
    'showSlowApiCalls',
    'openRun',
  ]) {
    it(`${command} asks for one`, async () => {
      const done = executeCommand(`inquest.${command}`);
      await quickPickRow('Archive or File').waitFor();
      await page.keyboard.press('Escape');
      await done;
      assert.deepEqual((await services()).runs.all, []);
    });
  }

  for (const [command, message] of Object.entries({
    closeRun: 'There is no open run to close.',
    closeAllRuns: 'There is no open run to close.',
    reindexRun: 'There is no open run to re-index.',
    switchRun: 'There is no open run to show.',
    showAroundLine: 'Put the cursor on a line of a log',
  })) {
    it(`${command} says what it lacks`, async () => {
      await executeCommand(`inquest.${command}`);
      await says(message);
    });
  }

  it('goes on with the question once a run is chosen', async () => {
    await palette('Inquest: Why Did This Run Fail?');
    await quickPickRow('Sample Run').click();
    const { runs } = await services();
    await eventually(() => runs.active?.state === 'ready');
    await showsPage(runs.active!.triage!.findings[0]!.title);
  });
});

describe('commands on a run', () => {
  beforeEach(resetWindow);

  it('say so when a healthy run has nothing to show', async () => {
    await openRun(tempFolder({ 'journal.txt': entry('up'), 'junit.xml': passed }));
    for (const [command, message] of Object.entries({
      explainFailure: 'Passed. 1 test passed. No known fault was found.',
      goToFailedTest: 'No test failed in run.',
      classifyLateRequests: 'shows no API server shutdown',
      showSlowApiCalls: 'There are no API call times in run.',
    })) {
      await executeCommand(`inquest.${command}`);
      await says(message);
    }
  });

  it('step through the findings from the keyboard', async () => {
    const { findings } = (await openRun(sampleRun)).triage!;
    await palette('Inquest: Why Did This Run Fail?');
    await showsPage(findings[0]!.title);
    await page.keyboard.press('Alt+F9');
    await showsPage(findings[1]!.title);
    await page.keyboard.press('Shift+Alt+F9');
    await showsPage(findings[0]!.title);
    await executeCommand('inquest.previousFinding');
    await showsPage(findings.at(-1)!.title);
  });

  for (const [command, rule] of Object.entries({
    classifyLateRequests: 'late-requests',
    showSlowApiCalls: 'api-latency',
  })) {
    it(`open a finding of the rule ${rule}`, async () => {
      const { findings } = (await openRun(sampleRun)).triage!;
      const matching = findings.filter((finding) => finding.rule === rule);
      const done = executeCommand(`inquest.${command}`);
      if (matching.length > 1) await quickPickRow(matching[0]!.title).click();
      await showsPage(matching[0]!.title);
      await done;
    });
  }

  it('list the slowest calls when none is too slow', async () => {
    const request = (resource: string, milliseconds: number) =>
      JSON.stringify({
        kind: 'Event',
        apiVersion: 'audit.k8s.io/v1',
        auditID: resource,
        stage: 'ResponseComplete',
        verb: 'get',
        requestURI: `/api/v1/namespaces/a/${resource}/b`,
        objectRef: { resource, namespace: 'a', name: 'b', apiVersion: 'v1' },
        responseStatus: { code: 200 },
        requestReceivedTimestamp: '2026-03-10T09:00:00.000000Z',
        stageTimestamp: `2026-03-10T09:00:00.${milliseconds}000Z`,
      });
    await openRun(
      tempFolder({ 'audit.log': `${request('pods', 100)}\n${request('secrets', 400)}\n` }),
    );
    await palette('Inquest: Show Slow API Calls');
    await quickPickRow(/GET secrets.*p99 \d+ ms/).waitFor();
    await page.keyboard.press('Enter');
    const frame = await webviewFrame('.record');
    await eventually(async () => {
      assert.match((await frame.locator('.record').allInnerTexts()).join(), /secrets/);
      assert.equal(await frame.locator('.record', { hasText: 'pods' }).count(), 0);
    });
  });

  it('go to a failed test in the workspace', async () => {
    const { tests } = (await openRun(sampleRun)).triage!;
    const test = tests.find(({ status, source }) => status === 'failed' && source)!;
    const { root, file, line } = test.source!;
    await palette('Inquest: Go to Failed Test');
    await quickPickRow(`${path.basename(file)}:${line}`).waitFor();
    await screenshot('failed-tests');
    await quickPickRow(`${path.basename(file)}:${line}`).click();
    await eventually(() => {
      const { document, selection } = vscode.window.activeTextEditor!;
      assert.deepEqual(
        [document.fileName, selection.active.line + 1],
        [path.join(root, file), line],
      );
    });
  });

  it('show all five analyses from the walkthrough', async () => {
    const { findings } = (await openRun(sampleRun)).triage!;
    for (const [rule, step] of Object.entries({
      'late-requests': 'Late requests to an API server',
      'api-latency': 'Slow API calls',
      'crash-loop': 'A crash loop that outlasts a test',
      'restart-loop': 'A systemd unit in a restart loop',
      'etcd-remediation': 'A stuck etcd remediation',
    })) {
      await executeCommand('workbench.action.closeAllEditors');
      await executeCommand('inquest.showWalkthrough');
      const row = page.locator('.getting-started-step', { hasText: step });
      await row.locator('.step-title').click();
      if (rule === 'api-latency') await screenshot('walkthrough');
      await row.getByText('Show in the Made-up Run').click();
      await showsPage(findings.find((finding) => finding.rule === rule)!.title);
    }
  });

  it('clear the cache of closed runs only, and say what that freed', async () => {
    const { runs } = await services();
    await executeCommand('inquest.clearCache');
    await runs.close(await openRun(tempFolder({ 'journal.txt': entry('closed') })));
    const kept = await openRun(tempFolder({ 'journal.txt': entry('kept') }));
    await executeCommand('inquest.clearCache');
    await notification(/Freed [\d.]+ k?B: the index of 1 run\. Kept .* 1 open run/).waitFor();
    const { records } = await kept.engine.records({ query: '', offset: 0, limit: 1 });
    assert.equal(records[0]!.message, 'kept');
  });
});

describe('a run that changes', () => {
  beforeEach(resetWindow);

  it('is not left open when it cannot be read', async () => {
    await executeCommand('inquest.openRun', path.join(tempFolder(), 'gone.tar'));
    await notification(/gone\.tar: it does not exist/).waitFor();
    assert.deepEqual((await services()).runs.all, []);
  });

  it('shows early results while it is indexed, and can be cancelled', async () => {
    const lines = Array.from({ length: 100_000 }, (_, index) => entry(`request ${index}`));
    const member = gzipSync(lines.join(''));
    const folder = tempFolder(
      { 'junit.xml': passed, 'journal.gz': Buffer.concat(Array(400).fill(member)) },
      'huge',
    );
    const opening = executeCommand('inquest.openRun', folder);
    await notification('Opening huge').waitFor();
    await page.getByText('Large files are still being read.').waitFor();
    await capture('indexing');
    await notification('Opening huge').getByRole('button', { name: 'Cancel' }).click();
    await opening;
    await says('Opening huge was cancelled.');
    assert.deepEqual((await services()).runs.all, []);
  });

  it('is read again when it is opened again', async () => {
    const folder = tempFolder({ 'journal.txt': entry('one') });
    const run = await openRun(folder);
    writeFiles(folder, { 'journal.txt': entry('one') + entry('two') });
    await executeCommand('inquest.openRun', folder);
    assert.equal(run.triage!.records.journal, 2);
  });

  it('says so when it is deleted, and recovers when it is back', async () => {
    const folder = tempFolder({ 'journal.txt': entry('one') });
    await executeCommand('inquest.openRun', folder);
    const { runs } = await services();
    const run = runs.active!;
    rmSync(folder, { recursive: true });
    await runs.reveal(run, { file: 'journal.txt', line: 1 });
    await notification(/was moved or deleted/).waitFor();
    await executeCommand('inquest.reindexRun');
    assert.equal(run.state, 'failed');
    await treeRow('Try Again').waitFor();
    await screenshot('panel-failed');
    writeFiles(folder, { 'journal.txt': entry('one') });
    await treeRow('Try Again').click();
    await eventually(() => run.state === 'ready');
  });

  it('is analysed again when the workspace gains a signature', async () => {
    const run = await openRun(tempFolder({ 'journal.txt': entry('disk is on fire') }));
    writeFiles(workspace, {
      '.inquest/signatures.yaml': 'version: 1\nsignatures:\n  - name: fire\n    query: fire\n',
    });
    await eventually(() => run.triage!.findings.some(({ facts }) => facts.name === 'fire'));
  });
});

describe('the Testing view', () => {
  beforeEach(resetWindow);

  it('shows failures at once and thousands of passes in a group', async () => {
    const cases = Array.from({ length: 5000 }, (_, index) => `<testcase name="case ${index}"/>`);
    const failed = '<testcase name="drains the node"><failure>timed out</failure></testcase>';
    const run = await openRun(
      tempFolder({ 'junit.xml': `<testsuite>${failed}${cases.join('\n')}</testsuite>` }, 'job-7'),
    );
    await eventually(async () => {
      await executeCommand('workbench.view.testing.focus');
      await treeRow(/Failed/).waitFor({ timeout: 2000 });
    });
    await treeRow(/Failed/)
      .locator('.monaco-tl-twistie')
      .click();
    await treeRow('drains the node').locator('.codicon-testing-failed-icon').waitFor();
    await treeRow(/Passed.*5,000/)
      .locator('.monaco-tl-twistie')
      .click();
    await treeRow('case 0').locator('.codicon-testing-passed-icon').waitFor();
    await screenshot('testing-view');
    await treeRow('drains the node').hover();
    await treeRow('drains the node')
      .getByRole('button', { name: 'Why Did This Test Fail?' })
      .click();
    await showsPage(run.triage!.findings[0]!.title);
  });
});
