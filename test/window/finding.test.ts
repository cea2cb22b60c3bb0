import assert from 'node:assert/strict';
import path from 'node:path';
import { it } from 'mocha';
import * as vscode from 'vscode';
import {
  eventually,
  found,
  openRun,
  page,
  sampleRun,
  screenshot,
  services,
  setTheme,
  webviewFrame,
} from './support';

async function typeCommand(title) {
  await page.keyboard.press('F1');
  await page.locator('.quick-input-box input:focus').waitFor();
  await page.keyboard.type(title);
  await page.locator('.quick-input-list .monaco-list-row.focused', { hasText: title }).waitFor();
  await page.keyboard.press('Enter');
}

async function tabTo(target) {
  for (let presses = 0; presses < 40; presses++) {
    if (await target.evaluate((element) => element.matches(':focus-within'))) return;
    await page.keyboard.press('Tab');
  }
  assert.fail('Tab never reaches it.');
}

function editorIsAt({ file, line }) {
  return eventually(() => {
    const { document, selection } = vscode.window.activeTextEditor;
    assert.deepEqual(
      [path.basename(document.uri.path), selection.start.line + 1],
      [path.basename(file), line],
    );
  });
}

const pageOf = ({ id }) => webviewFrame(`[data-finding="${id}"] h1:focus`);

async function show(run, finding) {
  await (await services()).workbench.showFinding(run, finding.id);
  return pageOf(finding);
}

it('goes from the sample run to a cause, its evidence and the test to change, by keyboard alone', async () => {
  const { runs } = await services();
  await typeCommand('Inquest: Open Sample Run');
  const { findings } = await found(() =>
    runs.active?.state === 'ready' ? runs.active.triage : null,
  );
  const finding = findings.find(({ sources }) => sources.some(({ kind }) => kind === 'test'));
  assert.ok(finding, 'The sample has a finding that marks a test.');

  await typeCommand('Inquest: Why Did This Run Fail?');
  for (const earlier of findings.slice(0, findings.indexOf(finding))) {
    await pageOf(earlier);
    await page.keyboard.press('Alt+F9');
  }
  const frame = await pageOf(finding);
  assert.equal(await frame.locator('.conclusion').innerText(), finding.summary);

  await tabTo(frame.locator('vscode-button', { hasText: 'Open Evidence' }));
  await page.keyboard.press('Enter');
  await editorIsAt(finding.evidence[0]);
  assert.equal(vscode.window.activeTextEditor.viewColumn, vscode.ViewColumn.Two);

  await typeCommand('View: Open Previous Editor');
  await webviewFrame('vscode-button:focus-within');
  await tabTo(frame.getByRole('region', { name: 'In your source' }));
  const index = finding.sources.findIndex(({ kind }) => kind === 'test');
  for (let step = 0; step < index; step++) await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await editorIsAt(finding.sources[index]);
});

it('opens the line of a mark in each kind of chart that runs on a clock', async () => {
  const run = await openRun(sampleRun);
  const charts = run.triage.findings.filter(({ chart }) => chart && chart.kind !== 'distribution');
  const oneOfEach = new Map(charts.map((finding) => [finding.chart.kind, finding]));
  assert.ok(oneOfEach.size > 0);
  for (const finding of oneOfEach.values()) {
    const frame = await show(run, finding);
    await tabTo(frame.getByRole('application'));
    await page.keyboard.press('ArrowRight');
    const name = await eventually(async () => {
      const label = await frame.locator('.mark.active').getAttribute('aria-label');
      const place = /opens (.+):(\d+)$/.exec(label);
      if (!place) await page.keyboard.press('ArrowDown');
      return place ?? false;
    });
    await page.keyboard.press('Enter');
    await editorIsAt({ file: name[1], line: Number(name[2]) });
  }
});

it('fits every finding of the sample into a narrow pane, in each theme', async () => {
  const run = await openRun(sampleRun);
  await vscode.commands.executeCommand('workbench.action.closeAllEditors');
  await vscode.commands.executeCommand('vscode.setEditorLayout', {
    orientation: 0,
    groups: [{ size: 0.35 }, { size: 0.65 }],
  });
  await vscode.commands.executeCommand('workbench.action.focusFirstEditorGroup');
  for (const finding of run.triage.findings) {
    const frame = await show(run, finding);
    const { scrollWidth, clientWidth } = await frame.evaluate(() => {
      const { scrollWidth, clientWidth } = document.documentElement;
      return { scrollWidth, clientWidth };
    });
    assert.ok(
      clientWidth < 520 && scrollWidth <= clientWidth,
      `${finding.id}: ${scrollWidth} in ${clientWidth}`,
    );
  }
  for (const theme of ['light', 'high-contrast', 'dark']) {
    await setTheme(theme);
    await screenshot(`finding-narrow-${theme}`);
  }
  await vscode.commands.executeCommand('workbench.action.editorLayoutSingle');
});

it('opens a finding from its mark in the timeline', async () => {
  const run = await openRun(sampleRun);
  const finding = run.triage.findings.find(({ rule }) => rule === 'etcd-remediation');
  await (await services()).workbench.showRecords(run, { range: finding.range, focus: 'timeline' });
  const frame = await webviewFrame('.lanes:focus');
  await frame
    .getByRole('group', { name: 'Findings' })
    .getByRole('button', { name: finding.title })
    .click();
  await pageOf(finding);
});

it('copies the summary from its button', async () => {
  const run = await openRun(sampleRun);
  const [finding] = run.triage.findings;
  await vscode.env.clipboard.writeText('');
  await (await show(run, finding)).locator('vscode-button', { hasText: 'Copy Summary' }).click();
  await eventually(async () =>
    assert.match(await vscode.env.clipboard.readText(), /late requests/i),
  );
});

it('opens an example call from a bar of the latency chart', async () => {
  const run = await openRun(sampleRun);
  const finding = run.triage.findings.find(({ chart }) => chart?.kind === 'distribution');
  const frame = await show(run, finding);
  await tabTo(frame.getByRole('group', { name: finding.chart.title }));
  await page.keyboard.press('End');
  await page.keyboard.press('Enter');
  await editorIsAt(finding.chart.buckets.findLast(({ count }) => count > 0).at);
});
