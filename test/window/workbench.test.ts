import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, it } from 'mocha';
import * as vscode from 'vscode';
import {
  eventually,
  notification,
  openRun,
  page,
  recordedRun,
  resetWindow,
  sampleRun,
  screenshot,
  services,
  tempFolder,
  webviewFrame,
  workspace,
  writeFiles,
} from './support';

const { executeCommand } = vscode.commands;
const START = Date.parse('2026-03-10T09:00:00Z');
const hostName = (n) => `ip-10-0-${n}-17.eu-central-1.compute.internal`;
// Made up: a line every six seconds for an hour, from 120 hosts.
const journal = Array.from(
  { length: 600 },
  (_, n) =>
    `${new Date(START + n * 6000).toISOString().slice(0, 19)}+0000 ${hostName(n % 120)} kubelet[1]: line ${n}\n`,
).join('');

async function showRecords(target = {}) {
  const run = await openRun(tempFolder({ 'journal.txt': journal }));
  await (await services()).workbench.showRecords(run, target);
  return { run, frame: await webviewFrame('.records[data-painted]') };
}

async function showFinding(run, { id }) {
  await (await services()).workbench.showFinding(run, id);
  return webviewFrame(`[data-finding="${id}"]`);
}

/** Leaves the first of two groups about 470 px wide. */
async function narrow() {
  await executeCommand('workbench.action.closeSidebar');
  await executeCommand('vscode.setEditorLayout', {
    orientation: 0,
    groups: [{ size: 0.34 }, { size: 0.66 }],
  });
  await executeCommand('workbench.action.focusFirstEditorGroup');
}

const inputBox = (prompt) =>
  page.locator('.quick-input-widget', { hasText: prompt }).locator('input');

beforeEach(resetWindow);

it('loads a view with no refusal by its content security policy', async () => {
  const refusals = [];
  const listen = (message) => {
    if (/Content Security Policy/i.test(message.text()))
      refusals.push(`${message.text()} ${JSON.stringify(message.location())}`);
  };
  page.on('console', listen);
  await showRecords().finally(() => page.off('console', listen));
  assert.deepEqual(refusals, []);
});

it('breaks no word of a heading and hides no column beside an editor', async () => {
  const runs = [await openRun(sampleRun), await openRun(recordedRun)];
  await narrow();
  for (const [run, finding] of runs.flatMap((run) =>
    run.triage.findings.map((each) => [run, each]),
  )) {
    const frame = await showFinding(run, finding);
    await eventually(async () => {
      const faults = await frame.evaluate(() => {
        const cut = [...document.querySelectorAll('.section')].filter(
          (table) => table.scrollWidth > table.clientWidth,
        );
        const broken = [...document.querySelectorAll('h1, h2, th')].flatMap(({ firstChild }) =>
          [...(firstChild?.textContent ?? '').matchAll(/[a-z\d]+/gi)].flatMap(
            ({ 0: word, index }) => {
              const range = new Range();
              range.setStart(firstChild, index);
              range.setEnd(firstChild, index + word.length);
              return range.getClientRects().length > 1 ? word : [];
            },
          ),
        );
        return { isNarrow: innerWidth < 490, cut: cut.length, broken };
      });
      assert.deepEqual(faults, { isNarrow: true, cut: 0, broken: [] }, finding.id);
    });
    if (finding.rule !== 'api-latency') continue;
    await frame
      .locator('.section')
      .first()
      .evaluate((table) => table.scrollIntoView({ block: 'center' }));
    await screenshot('finding-narrow-table');
  }
});

it('counts the marks that lie under others, and shows them on request', async () => {
  const run = await openRun(sampleRun);
  await narrow();
  const finding = run.triage.findings.find(({ chart }) =>
    chart?.lanes?.some(({ spans }) => spans.length > 20),
  );
  const { label, spans } = finding.chart.lanes.find(({ spans }) => spans.length > 20);
  const lane = (await showFinding(run, finding)).getByRole('group', { name: label });
  const hidden = Number(/\d+/.exec(await lane.locator('.lane-foot').innerText())[0]);
  assert.equal((await lane.locator('.mark').count()) + hidden, spans.length);
  await lane.scrollIntoViewIfNeeded();
  await screenshot('chart-hidden-marks');
  await lane.locator('.lane-foot').click();
  await eventually(async () => assert.equal(await lane.locator('.mark').count(), spans.length));
});

it('tells the chain from a test to its culprit on the page of its root, and copies that finding alone', async () => {
  const run = await openRun(recordedRun);
  const test = run.triage.tests.find(({ name }) => name.endsWith('runs the mailer'));
  const finding = run.triage.findings.find(({ rule }) => rule === 'no-endpoints');
  const frame = await showFinding(run, finding);
  const links = frame.getByRole('region', { name: 'What happened' }).getByRole('listitem');
  const expected = [
    /runs the mailer.*Reason\s+Timed out.*Grounds/s,
    /^because\s+Deployment .*mailer is refused/,
    /^because\s+Service default\/pod-policy has no ready endpoints/,
    /^because\s+Culprit: .*registers the pod policy.*It left ValidatingWebhookConfiguration/s,
  ];
  const told = await links.allInnerTexts();
  assert.equal(told.length, expected.length);
  told.forEach((text, at) => assert.match(text, expected[at]));
  assert.ok(told[0].includes(test.causes[0].grounds.slice(0, 40)));
  await screenshot('finding-chain');

  await frame.locator('vscode-button', { hasText: 'Copy Summary' }).click();
  await notification('Copied this finding').waitFor();
  const copied = await vscode.env.clipboard.readText();
  assert.deepEqual(
    run.triage.findings.filter(({ signature }) => copied.includes(signature)).map(({ id }) => id),
    [finding.id],
  );
  await links.first().locator('.place').click();
  await eventually(() =>
    assert.equal(vscode.window.activeTextEditor.selection.start.line + 1, test.reason.line),
  );
  await screenshot('finding-chain-narrow');
});

it('opens as many records as the link to every call of a slow row counts', async () => {
  const run = await openRun(sampleRun);
  const finding = run.triage.findings.find(({ rule }) => rule === 'api-latency');
  const link = (await showFinding(run, finding)).getByRole('button', { name: /Every call/ });
  const [, count] = /([\d,]+) calls/.exec(await link.innerText());
  await link.click();
  const frame = await webviewFrame('.records[data-painted*="resource:events"]');
  assert.equal(await frame.locator('.total').innerText(), `${count} records`);
});

it("shows the server's answer under a request that failed", async () => {
  const run = await openRun(recordedRun);
  await (
    await services()
  ).workbench.showRecords(run, { query: 'code:500 verb:create resource:pods' });
  const frame = await webviewFrame('.records[data-painted^="code:500"]');
  await frame.locator('#record-0').click();
  await frame.locator('.detail-message', { hasText: 'failed calling webhook' }).waitFor();
});

it('gives Open vSwitch lines their level', async () => {
  const lines = [
    '2026-03-10T09:00:01.123Z|00012|bridge|INFO|added interface eth0',
    '2026-03-10T09:00:02.123Z|00002|timeval(handler5)|WARN|long poll interval\n',
  ];
  const run = await openRun(tempFolder({ 'ovs-vswitchd.log': lines.join('\n') }));
  await (await services()).workbench.showRecords(run);
  const frame = await webviewFrame('.records[data-painted]');
  await frame.getByRole('treeitem', { name: 'level warning, 1 record' }).waitFor();
});

it('reaches every value and field of the facets, and tells long host names apart', async () => {
  const { frame } = await showRecords();
  const nodes = frame.getByRole('treeitem', { name: /^node ip-/ });
  await frame.getByRole('treeitem', { name: 'Show 50 more of 115' }).click();
  await frame.getByRole('treeitem', { name: 'Show 50 more of 65' }).click();
  await frame.getByRole('treeitem', { name: 'Show 15 more' }).click();
  await eventually(async () => assert.equal(await nodes.count(), 120));
  const labels = await nodes
    .locator('.facet-label')
    .evaluateAll((all) =>
      all
        .filter((label) => label.scrollWidth <= label.clientWidth)
        .map((label) => label.textContent),
    );
  assert.equal(new Set(labels).size, 120);
  await frame.getByRole('textbox', { name: 'Find a node' }).fill('0-11');
  await eventually(async () => assert.equal(await nodes.count(), 11));
  await frame.getByRole('treeitem', { name: 'More fields' }).click();
  await frame.getByRole('treeitem', { name: 'program kubelet, 600 records' }).waitFor();
  await screenshot('facets');
});

it('exports no earlier records after a query with an error, but asks to correct it', async () => {
  const { frame } = await showRecords({ query: '"line 59"' });
  await frame.locator('.query input').fill('nodee:x');
  await page.keyboard.press('Enter');
  await frame.getByText('Correct the query').waitFor();
  const file = path.join(tempFolder(), 'out.ndjson');
  const exporting = executeCommand('inquest.exportRecords', file);
  const input = inputBox('Export Records');
  assert.equal(await input.inputValue(), 'nodee:x');
  await input.fill(`node:${hostName(7)}`);
  await page.keyboard.press('Enter');
  await exporting;
  assert.equal(readFileSync(file, 'utf8').trim().split('\n').length, 5);
});

it('heads the time column by the chosen zone', async () => {
  const { frame } = await showRecords();
  const heading = frame.getByRole('columnheader').first();
  assert.equal(await heading.innerText(), 'Time (UTC)');
  await frame.getByRole('button', { name: 'Show Local Time' }).click();
  await eventually(async () => assert.equal(await heading.innerText(), 'Time (local)'));
});

async function axisIsAround(frame, minute) {
  await eventually(async () => {
    const ticks = (await frame.locator('.tick').allInnerTexts()).filter(Boolean);
    assert.ok(
      ticks.includes(`09:${minute}:00`) && ticks.every((tick) => tick.length === 8),
      `${ticks}`,
    );
  });
}

it('moves the timeline to "around this", from a line and from a record', async () => {
  const { frame } = await showRecords({ around: { file: 'journal.txt', line: 301 } });
  await axisIsAround(frame, 30);
  await frame.getByRole('grid').press('Home');
  for (let row = 0; row < 20; row++) await page.keyboard.press('ArrowDown');
  await frame.getByRole('complementary').getByText('journal.txt:21').waitFor();
  await frame.locator('vscode-button', { hasText: 'around this' }).click();
  await axisIsAround(frame, '02');
  await screenshot('records-around');
});

const cursorLine = () => vscode.window.activeTextEditor?.selection.start.line + 1;

it('opens a row on a double click, although its first click covers the row with details', async () => {
  const { frame } = await showRecords();
  const row = frame.locator('#record-9');
  const { x, y, width } = await row.boundingBox();
  await page.mouse.click(x + width - 80, y + 10);
  await frame.getByRole('complementary').getByText('journal.txt:10').waitFor();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await eventually(() => assert.equal(cursorLine(), 10));
});

it('takes Z and O as capitals', async () => {
  const { frame } = await showRecords({ range: { from: START + 570_000, to: START + 630_000 } });
  await frame.getByRole('application').press('0');
  await frame.locator('.tick', { hasText: '09:40' }).waitFor();
  await page.keyboard.press('Shift+Z');
  await axisIsAround(frame, 10);
  await frame.getByRole('grid').press('ArrowDown');
  await page.keyboard.press('Shift+O');
  await eventually(() => assert.equal(cursorLine(), 96));
});

it('keeps what was typed for a signature that could not be saved', async () => {
  await showRecords({ query: '"line 59"' });
  const name = '.inquest/signatures.yaml';
  const sound = 'version: 1\nsignatures:\n  - name: Taken\n    query: x\n';
  writeFiles(workspace, { [name]: sound });
  const document = await vscode.workspace.openTextDocument(path.join(workspace, name));
  await vscode.window.showTextDocument(document, { viewColumn: vscode.ViewColumn.Beside });
  async function rewrite(text) {
    writeFileSync(document.fileName, text);
    await eventually(() => document.getText() === text);
  }
  // VS Code may still hold an earlier test's text of this file.
  await rewrite(sound);

  let saving = executeCommand('inquest.saveQueryAsSignature');
  await inputBox('Name the failure').fill('Taken');
  await page.keyboard.press('Enter');
  await inputBox('has this name already').fill('Torn ledger');
  await page.keyboard.press('Enter');
  await inputBox('next person').fill('Recreate the volume.');
  await rewrite('signatures: 7\n');
  await page.keyboard.press('Enter');
  await saving;
  await notification('"signatures" must be a list').waitFor();

  await rewrite(sound);
  saving = executeCommand('inquest.saveQueryAsSignature');
  await inputBox('Name the failure').press('Enter');
  await inputBox('next person').press('Enter');
  await saving;
  assert.match(document.getText(), /name: Torn ledger\n.*\n +advice: Recreate the volume\./);
});
