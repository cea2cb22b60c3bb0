// Every run here but the recording is made up.
import assert from 'node:assert/strict';
import path from 'node:path';
import { beforeEach, describe, it } from 'mocha';
import * as vscode from 'vscode';
import { tar } from '../support/archives';
import { junit } from '../support/many-runs';
import {
  eventually,
  found,
  openRun,
  page,
  palette,
  quickPickRow,
  recordedRun,
  resetWindow,
  sampleRun,
  screenshot,
  services,
  tempFolder,
  treeRow,
  workspace,
  writeFiles,
} from './support';

const { executeCommand } = vscode.commands;
const runOf = (tests, name?) => tempFolder({ 'junit.xml': junit('2026-03-10', tests) }, name);
const word = (n: number) => [...String(n)].map((digit) => 'aeioulmnrs'[digit]).join('');
const findings = () =>
  page.locator('.pane', { has: page.locator('.title', { hasText: 'Findings' }) });
const labels = () =>
  findings().locator('.monaco-list-row[aria-level="1"] .label-name').allTextContents();

function showsLine(text: RegExp) {
  return eventually(() => {
    const { document, selection } = vscode.window.activeTextEditor!;
    assert.match(document.lineAt(selection.active.line).text, text);
  });
}

async function openInPanel(runPath: string) {
  const run = await openRun(runPath);
  await executeCommand('inquest.findings.focus');
  return run;
}

describe('the answer in the side panel', () => {
  beforeEach(resetWindow);

  it('gives the outcome, then the reason, which opens its line', async () => {
    await openInPanel(runOf({ TestPays: 'the till never opened', TestShips: null }));
    await findings().getByText('1 test failed. Reason: the till never opened').waitFor();
    await treeRow(/^\s*the till never opened/)
      .locator('.label-name')
      .click();
    await showsLine(/the till never opened/);
  });

  it('wraps a reason with a long word inside the panel, and finds its words in escaped text', async () => {
    const action = 'Example.Compute/galleries/images/versions/replicas/write';
    const failure = `<failure>the caller may not do &#39;${action}&#39;</failure>`;
    const report = `<testsuite><testcase name="TestPays">${failure}</testcase></testsuite>`;
    await openInPanel(tempFolder({ 'junit.xml': report }));
    const message = findings().locator('.message', { hasText: 'may not do' });
    assert.ok(await message.evaluate(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth));
    await treeRow('TestPays').locator('.label-name').click();
    await eventually(() => {
      const { document, selection } = vscode.window.activeTextEditor!;
      assert.equal(document.getText(selection), 'the caller may not do ');
    });
  });

  it('gives the cause and the culprit under their test', async () => {
    await openInPanel(recordedRun);
    await treeRow('Cause: indexer cannot be scheduled').locator('.monaco-tl-twistie').click();
    await treeRow(/Grounds: The failure names Deployment/).waitFor();
    await treeRow('Culprit: Platform reserves capacity').locator('.label-name').click();
    await showsLine(/It\("reserves capacity/);
  });

  it('tells 200 failures apart, with three runs open', async () => {
    const entries = Array.from({ length: 200 }, (_, n) => [
      `[sig-scheduling] SchedulerPredicates validates that ${word(n)} is respected`,
      `Timed out after 60s waiting for ${word(n)}`,
    ]);
    await openRun(runOf({ TestPays: null }, 'green'));
    await openRun(sampleRun);
    await openInPanel(runOf(Object.fromEntries(entries), 'red'));
    await findings().getByText('200 tests failed.').waitFor();
    const starts = (
      await eventually(async () => ((await labels()).length > 5 ? labels() : false))
    ).map((label) => label.slice(0, 20));
    assert.equal(new Set(starts).size, starts.length);
    // The findings get the room that the list of runs does not need.
    await eventually(async () => assert.ok((await findings().boundingBox())!.height > 450));
    await screenshot('answer-200');
    await page.keyboard.press('End');
    await treeRow('100 of 200 shown').waitFor();
  });

  it('says first that a download is cut', async () => {
    const whole = tar({
      'junit.xml': junit('2026-03-10', { TestPays: null }),
      'a.log': 'line\n'.repeat(4000),
    });
    await openInPanel(path.join(tempFolder({ 'job.tar': whole.subarray(0, 8000) }), 'job.tar'));
    await findings()
      .getByText(/^job\.tar is cut short.*Download it again\. Outcome unknown/)
      .waitFor();
    await page.locator('.statusbar-item', { hasText: 'Inquest: cut short' }).waitFor();
  });
});

describe('a failed test', () => {
  beforeEach(resetWindow);

  it('is marked where it failed, for the chosen run and with its name', async () => {
    writeFiles(workspace, {
      'till_test.go': 'package a\n\nfunc TestPays(t *testing.T) {\n\tt.Fatal(err)\n}\n',
    });
    const failure = { TestPays: 'till_test.go:4: the till never opened' };
    const monday = await openRun(runOf(failure, 'monday'));
    const tuesday = await openRun(runOf(failure, 'tuesday'));
    const uri = vscode.Uri.file(path.join(workspace, 'till_test.go'));
    for (const run of [tuesday, monday]) {
      (await services()).runs.select(run);
      const marks = () =>
        vscode.languages.getDiagnostics(uri).filter(({ range }) => range.start.line === 3);
      await eventually(() =>
        assert.deepEqual(
          marks().map(({ source }) => source),
          [`Inquest, ${run.name}`],
        ),
      );
      assert.equal(marks()[0]!.message, 'Failed here: the till never opened');
      const evidence = marks()[0]!.relatedInformation!.at(-1)!.location.uri;
      assert.ok(evidence.toString(true).includes(run.name));
    }
  });

  it('is found by its tag', async () => {
    await openRun(runOf({ '[sig-apps] rolls out': 'no replica', '[sig-node] drains': 'no node' }));
    await palette('Inquest: Go to Failed Test');
    await quickPickRow('drains').waitFor();
    await page.keyboard.type('sig-apps');
    await quickPickRow('drains').waitFor({ state: 'hidden' });
    await page.keyboard.press('Enter');
    await showsLine(/no replica/);
  });

  it('opens its reason from the Testing view, whose count outlasts unfolding', async () => {
    const skipped = Array.from(
      { length: 400 },
      (_, n) => `<testcase name="skip ${n}"><skipped/></testcase>`,
    );
    const report = junit('2026-03-10', { drains: 'the node stayed', a: null, b: null });
    await openRun(
      tempFolder({ 'junit.xml': report.replace('</testsuite>', `${skipped.join('\n')}$&`) }),
    );
    await eventually(async () => {
      await executeCommand('workbench.view.testing.focus');
      await treeRow(/Skipped/).waitFor({ timeout: 2000 });
    });
    const summary = page.locator('.result-summary');
    await summary.getByText('2/3').waitFor();
    await treeRow(/Skipped/)
      .locator('.monaco-tl-twistie')
      .click();
    await treeRow('skip 0').locator('.codicon-testing-skipped-icon').waitFor();
    assert.match((await summary.textContent())!, /2\/3/);
    await treeRow(/Failed/)
      .locator('.monaco-tl-twistie')
      .click();
    await treeRow('the node stayed').click();
    await found(() => vscode.window.activeTextEditor);
    await showsLine(/the node stayed/);
    await screenshot('answer-testing');
  });
});
