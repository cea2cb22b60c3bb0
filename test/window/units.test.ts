import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { afterEach, it } from 'mocha';
import * as vscode from 'vscode';
import {
  eventually,
  found,
  openFile,
  page,
  palette,
  quickPickRow,
  resetWindow,
  screenshot,
  setSetting,
  setTheme,
  webviewFrame,
  workspace,
  writeFiles,
} from './support';

const UNIT = 'systemd/localdns.service';
const { executeCommand } = vscode.commands;

afterEach(resetWindow);

const plain = (text) => text.replace(/\s+/g, ' ').trim();
const codesOf = ({ document }) =>
  vscode.languages.getDiagnostics(document.uri).map(({ code }) => code.value);
const expectCodes = (editor, codes) => eventually(() => assert.deepEqual(codesOf(editor), codes));
const expectLens = (pattern) =>
  eventually(async () =>
    assert.match(
      plain((await page.locator('.codelens-decoration').allInnerTexts()).join(' ')),
      pattern,
    ),
  );

function rangeOf({ document }, text) {
  const start = document.getText().indexOf(text);
  assert.ok(start >= 0, `no ${text}`);
  return new vscode.Range(document.positionAt(start), document.positionAt(start + text.length));
}

async function replace(editor, text, replacement) {
  const edit = new vscode.WorkspaceEdit();
  edit.replace(editor.document.uri, rangeOf(editor, text), replacement);
  assert.ok(await vscode.workspace.applyEdit(edit));
}

async function applyFix(editor, onText, title) {
  const action = await found(async () => {
    const actions = await executeCommand(
      'vscode.executeCodeActionProvider',
      editor.document.uri,
      rangeOf(editor, onText),
    );
    return actions.find((each) => each.title === title);
  });
  assert.ok(await vscode.workspace.applyEdit(action.edit));
}

it('shows the budget of a unit, and follows unsaved edits', async () => {
  const editor = await openFile(UNIT);
  assert.equal(editor.document.languageId, 'systemd-unit');
  await expectLens(
    /Threshold 144 s.*fast exit fails \(2 s\).*hung start fails \(122 s on Ubuntu 24.04, 107 s on Azure Linux 3\)/,
  );
  await expectCodes(editor, ['rare-failure-loops']);
  // Each key is highlighted, whatever kind of value the line before it ends in.
  await eventually(async () => {
    const classOf = (key) =>
      page
        .locator('.editor-instance .view-line')
        .getByText(key, { exact: true })
        .getAttribute('class');
    assert.equal(await classOf('KillMode'), await classOf('Description'));
  });
  await screenshot('units-lens');

  await replace(editor, 'StartLimitIntervalSec=720\nStartLimitBurst=5\n', '');
  await expectLens(/Threshold 2 s.*hung start loops for ever \(122 s/);
  await expectCodes(editor, ['unbounded-restarts']);
  assert.ok(editor.document.isDirty);
  await screenshot('units-no-limit');
});

it('warns of a pinned start timeout, and its quick fix widens the interval', async () => {
  const editor = await openFile(UNIT);
  await replace(editor, 'KillMode', 'TimeoutStartSec=90\nKillMode');
  await expectLens(
    /hung start loops for ever \(152 s on Azure Linux 3\).*hung start fails \(122 s on Ubuntu 24.04\)/,
  );
  await expectCodes(editor, ['budget-never-trips']);

  const { start } = rangeOf(editor, '=720');
  editor.selection = new vscode.Selection(start, start);
  await executeCommand('editor.action.showHover');
  await page.locator('.monaco-hover', { hasText: 'budget-never-trips' }).waitFor();
  await screenshot('units-warning');
  await page.keyboard.press('Escape');
  await executeCommand('editor.action.quickFix');
  await page.locator('.action-widget', { hasText: 'Set StartLimitIntervalSec=960' }).waitFor();
  await page.keyboard.press('Enter');
  await expectLens(
    /Threshold 192 s.*hung start fails \(122 s on Ubuntu 24.04, 152 s on Azure Linux 3\)/,
  );
  await expectCodes(editor, []);

  await replace(editor, '=960', '=780');
  await applyFix(editor, '=780', 'Silence rare-failure-loops here');
  await expectCodes(editor, []);
});

it("opens a code's entry in the manual", async () => {
  const editor = await openFile(UNIT);
  await expectCodes(editor, ['rare-failure-loops']);
  await executeCommand('workbench.actions.view.problems');
  // The rows move while other files' problems arrive, so a click can miss.
  await eventually(async () => {
    await page.locator('.markers-panel .monaco-link', { hasText: 'rare-failure-loops' }).click();
    await page.locator('.tab', { hasText: 'units.md' }).waitFor({ timeout: 5000 });
  });
  const frame = await webviewFrame('#rare-failure-loops');
  await eventually(() =>
    frame
      .locator('#rare-failure-loops')
      .evaluate((heading) => Math.abs(heading.getBoundingClientRect().top) < 100),
  );
  await screenshot('units-manual');
});

it('gives inherited values as hints, and the arithmetic of each profile on hover', async () => {
  const editor = await openFile(UNIT);
  await eventually(async () => {
    const text = plain(await page.locator('.editor-instance .view-lines').innerText());
    assert.match(text, /Type=notify · TimeoutStartSec 90 s, Azure Linux 3: 45 s/);
    assert.match(text, /TimeoutStopSec=30 · TimeoutStopFailureMode terminate \/ abort/);
  });
  const { start } = rangeOf(editor, 'StopSec=30');
  editor.selection = new vscode.Selection(start, start);
  await executeCommand('editor.action.showHover');
  const hover = page.locator('.monaco-hover', { hasText: 'TimeoutStopSec is 30 s' });
  assert.match(
    plain(await hover.innerText()),
    /Ubuntu 24.04.*90 s start timeout \+ 30 s stop timeout \+ 2 s restart delay = 122 s.*Azure Linux 3.*30 s abort timeout.*= 107 s/,
  );
  await screenshot('units-hover');
});

it('follows unsaved edits to a drop-in, and the profiles setting', async () => {
  writeFiles(workspace, { [`${UNIT}.d/50-tune.conf`]: '[Service]\nTimeoutStartSec=10\n' });
  const unit = await openFile(UNIT);
  const dropIn = await openFile(`${UNIT}.d/50-tune.conf`);
  await expectLens(
    /Threshold 144 s.*hung start fails \(42 s on Ubuntu 24.04, 72 s on Azure Linux 3\)/,
  );
  await replace(dropIn, '=10', '=90');
  await expectCodes(unit, ['budget-never-trips']);
  await setSetting('inquest.systemd.profiles', ['debian-12']);
  await expectLens(/hung start fails \(122 s\)/);
  await setSetting('inquest.systemd.ignoredCodes', ['rare-failure-loops']);
  await expectCodes(unit, []);
});

it('renames a drop-in that sorts too early', async () => {
  writeFiles(workspace, {
    [`${UNIT}.d/10-budget.conf`]: '[Service]\nTimeoutStopFailureMode=terminate\n',
  });
  const editor = await openFile(`${UNIT}.d/10-budget.conf`);
  await expectCodes(editor, ['drop-in-sorts-too-early']);
  await applyFix(editor, 'terminate', 'Rename to 90-budget.conf');
  assert.ok(existsSync(path.join(workspace, `${UNIT}.d/90-budget.conf`)));
  await expectLens(/77 s on Azure Linux 3/);
  await eventually(() =>
    assert.deepEqual(vscode.languages.getDiagnostics(editor.document.uri), []),
  );
});

it('takes a mapped file for a drop-in, whatever its language', async () => {
  writeFiles(workspace, { 'parts/dns-tuning.txt': '[Service]\nRestartSec=5 # seconds\n' });
  const editor = await openFile('parts/dns-tuning.txt');
  await setSetting('inquest.systemd.installPaths', {
    'parts/dns-tuning.txt': '/etc/systemd/system/localdns.service.d/tuning.conf',
  });
  assert.equal(editor.document.languageId, 'plaintext');
  await expectCodes(editor, ['trailing-comment']);
  await applyFix(editor, '# seconds', 'Move the comment above');
  await expectLens(/Threshold 144 s.*fast exit fails \(5 s\)/);
});

it('checks a unit that has never been saved', async () => {
  const content = '[Service]\nExecStart=/bin/app\nRestart=always\nStartLimitIntervalSec=60\n';
  const editor = await vscode.window.showTextDocument(
    await vscode.workspace.openTextDocument({ language: 'systemd-unit', content }),
  );
  await expectCodes(editor, ['misplaced-key']);
  await applyFix(editor, 'StartLimit', 'Move to [Unit]');
  await expectLens(/Threshold 12 s/);
});

it('asks for a unit, draws its budget, and follows edits', async () => {
  await palette('Inquest: Show Restart Budget');
  await quickPickRow('localdns.service').click();
  const frame = await webviewFrame('.budget');
  const hungStart = frame
    .getByRole('region', { name: 'Azure Linux 3' })
    .locator('.mode', { hasText: 'hung start' });
  assert.match(plain(await hungStart.innerText()), /fails after 535 s.*start 6 refused.*= 107 s/);
  assert.equal(await hungStart.locator('.begins').count(), 5);

  const editor = vscode.window.visibleTextEditors.find(({ document }) =>
    document.fileName.endsWith('localdns.service'),
  );
  await replace(editor, 'KillMode', 'TimeoutStartSec=90\nKillMode');
  await eventually(async () =>
    assert.match(plain(await hungStart.innerText()), /loops for ever.*= 152 s/),
  );
  await expectLens(/loops for ever/);
  await executeCommand('workbench.action.closeSidebar');
  for (const theme of ['light', 'high-contrast', 'dark']) {
    await setTheme(theme);
    await frame.locator(`body.vscode-${theme}`).waitFor();
    await screenshot(`units-budget-${theme}`);
  }

  await frame
    .getByRole('button', { name: /^Go to RestartSec/ })
    .first()
    .press('Enter');
  await eventually(() => editor.selection.start.line === rangeOf(editor, 'RestartSec').start.line);
  await screenshot('units-budget-values');
  await replace(editor, 'StartLimitIntervalSec=720\nStartLimitBurst=5\n', '');
  await frame.getByText('threshold 2 s').first().scrollIntoViewIfNeeded();
  await expectLens(/Threshold 2 s/);
  await screenshot('units-budget-no-limit');
  await executeCommand('workbench.view.explorer');
});

it('a misspelt profile is an error that lists the right names', async () => {
  const editor = await openFile(UNIT);
  await setSetting('inquest.systemd.profiles', ['ubuntu-2404']);
  const error = await found(() =>
    vscode.languages
      .getDiagnostics(editor.document.uri)
      .find(({ severity }) => severity === vscode.DiagnosticSeverity.Error),
  );
  assert.match(error.message, /no profile "ubuntu-2404". Choose from: .*ubuntu-24\.04/);
  editor.selection = new vscode.Selection(error.range.start, error.range.start);
  await page.locator('.squiggly-error').waitFor();
  await executeCommand('editor.action.showHover');
  await page.locator('.monaco-hover', { hasText: 'Choose from' }).waitFor();
  await screenshot('units-unknown-profile');
  await setSetting('inquest.systemd.profiles', ['ubuntu-24.04']);
  await eventually(() => !codesOf(editor).includes('unknown-profile'));
});

// One folder deep: the editor's watcher can miss a folder that is made inside a new one.
for (const gone of ['extra/slow.conf', 'extra']) {
  it(`deleting ${gone} updates figures and problems at once`, async () => {
    const file = 'extra/slow.conf';
    writeFiles(workspace, { [file]: '[Unit]\nStartLimitIntervalSec=100\nRestartSecs=1\n' });
    await setSetting('inquest.systemd.installPaths', {
      [file]: '/etc/systemd/system/localdns.service.d/slow.conf',
    });
    const dropIn = await openFile(file);
    await eventually(() => codesOf(dropIn).length > 0);
    await openFile(UNIT);
    await expectLens(/Threshold 20 s/);
    rmSync(path.join(workspace, gone), { recursive: true });
    await expectLens(/Threshold 144 s/);
    await expectCodes(dropIn, []);
  });
}

it('deleting a signature file clears its problems', async () => {
  writeFiles(workspace, { '.inquest/signatures.yaml': 'version: 1\nsignatures:\n- name: a\n' });
  await openFile(UNIT);
  const { uri } = (await openFile('.inquest/signatures.yaml')).document;
  await eventually(() => vscode.languages.getDiagnostics(uri).length > 0);
  rmSync(uri.fsPath);
  await eventually(() => assert.deepEqual(vscode.languages.getDiagnostics(uri), []));
});
