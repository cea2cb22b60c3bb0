import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import path from 'node:path';
import { before, describe, it } from 'mocha';
import * as vscode from 'vscode';
import {
  eventually,
  openFile,
  openRun,
  page,
  palette,
  screenshot,
  services,
  tempFolder,
  webviewFrame,
} from './support';

const START = Date.parse('2026-03-10T09:00:00Z');
const press = async (...keys) => {
  for (const key of keys) await page.keyboard.press(key);
};

async function showRecords(runPath) {
  const run = await openRun(runPath);
  await palette('Inquest: Query Records');
  const frame = await webviewFrame('.records[data-painted] .query input:focus');
  const totalIs = (text) => frame.locator('.total').getByText(text, { exact: true }).waitFor();
  async function query(text) {
    await frame.locator('.query input').fill(text);
    await press('Enter');
  }
  return { run, frame, totalIs, query };
}

describe('a million records', () => {
  // Made up: a request every 3.6 ms for an hour, of which every thousandth fails.
  const request = (n) => {
    const time = new Date(START + Math.floor(n * 3.6)).toISOString();
    const code = n % 1000 === 0 ? 503 : 200;
    return `{"kind":"Event","apiVersion":"audit.k8s.io/v1","auditID":"${n}","stage":"ResponseComplete","requestURI":"/api/v1/pods/p${n}","verb":"${n % 4 ? 'get' : 'list'}","responseStatus":{"code":${code}},"requestReceivedTimestamp":"${time}","stageTimestamp":"${time}"}\n`;
  };
  let run, frame, totalIs, query;
  const currentRow = () => frame.locator('.record[aria-selected=true]');

  before(async () => {
    const folder = tempFolder({}, 'million');
    for (let from = 0; from < 1e6; from += 50_000) {
      const lines = Array.from({ length: 50_000 }, (_, n) => request(from + n));
      appendFileSync(path.join(folder, 'audit.log'), lines.join(''));
    }
    ({ run, frame, totalIs, query } = await showRecords(folder));
  });

  it('jumps to the last, and scrolls by rows although the bar is scaled', async () => {
    await totalIs('1,000,000 records');
    await frame.getByRole('grid').focus();
    await press('End');
    await currentRow().getByText('/pods/p999999').waitFor();
    const [row, table] = [
      await currentRow().boundingBox(),
      await frame.getByRole('grid').boundingBox(),
    ];
    assert.ok(Math.abs(row.y + row.height - (table.y + table.height)) <= 1, 'it is wholly in view');
    assert.ok((await frame.getByRole('row').count()) < 60);

    await press('Home');
    await frame.getByRole('grid').hover();
    await page.mouse.wheel(0, 220);
    await eventually(async () =>
      assert.match(await frame.getByRole('row').nth(1).innerText(), /\/p10\b/),
    );
  });

  it('completes a field and its value, and filters', async () => {
    await press('/');
    await page.keyboard.type('cod');
    await frame.getByRole('option', { name: /^code:/ }).waitFor();
    await press('Tab');
    await frame.getByRole('option', { name: /^503/ }).waitFor();
    await press('ArrowDown', 'ArrowDown', 'Enter', 'Enter');
    await totalIs('1,000 records');
    // A query joins the history once it is painted.
    await frame.locator('[data-painted^="code:503"]').waitFor();
    const { workbench } = await services();
    await eventually(() => assert.equal(workbench.currentSelection(run).query.trim(), 'code:503'));
  });

  it('underlines the part of a query that is wrong, and offers only good queries again', async () => {
    await query('code:503 vreb:get');
    assert.match(await frame.getByRole('alert').innerText(), /vreb/);
    assert.match(await frame.locator('.query mark').innerText(), /^vreb/);
    await screenshot('records-query-error');
    await query('');
    await totalIs('1,000,000 records');
    await press('ArrowDown');
    // The newest comes first. Older ones are those of other test files.
    const newest = frame.locator('[role=option]:has(.codicon-history) .mono').first();
    await eventually(async () => assert.equal(await newest.innerText(), 'code:503'));
    await press('Escape');
  });

  it('excludes and includes a value from its facet', async () => {
    await frame.getByRole('treeitem', { name: 'verb get, 750,000 records' }).press('-');
    await totalIs('250,000 records');
    await frame.getByRole('treeitem', { name: 'code 503, 1,000 records' }).click();
    await totalIs('1,000 records');
    assert.equal(await frame.locator('.query input').inputValue(), '-verb:get code:503');
    await query('');
    await totalIs('1,000,000 records');
  });

  it('brushes with the mouse', async () => {
    const tick = (text) => frame.locator('.tick', { hasText: text }).boundingBox();
    const [from, to] = [await tick('09:10'), await tick('09:20')];
    await page.mouse.move(from.x, from.y + 30);
    await page.mouse.down();
    await page.mouse.move(to.x, to.y + 30, { steps: 4 });
    await page.mouse.up();
    await eventually(async () => {
      const total = parseInt((await frame.locator('.total').innerText()).replaceAll(',', ''));
      assert.ok(Math.abs(total - 1e6 / 6) < 3000, `${total} is a sixth of the hour`);
    });
    const total = await frame.locator('.total').innerText();
    await frame.getByRole('treeitem', { name: `file audit.log, ${total}` }).waitFor();
    await screenshot('records-brush');
    await press('Escape');
    await totalIs('1,000,000 records');
  });

  it('brushes with the keyboard', async () => {
    await frame
      .getByRole('group', { name: 'Matching records' })
      .getByRole('button')
      .first()
      .waitFor();
    await press('ArrowRight', 'ArrowRight', '[', 'ArrowRight', 'ArrowRight', ']');
    const { workbench } = await services();
    await eventually(() =>
      assert.deepEqual(workbench.currentSelection(run).range, {
        from: START + 30_000,
        to: START + 120_000,
      }),
    );
    await frame.locator('.total', { hasText: /^25,00[01] records/ }).waitFor();
  });

  it('is as it was after its tab has been hidden', async () => {
    await frame.getByRole('grid').press('End');
    await currentRow().getByText('/pods/p3333').waitFor();
    await openFile('README.md');
    await vscode.commands.executeCommand('workbench.action.closeActiveEditor');
    const shown = await webviewFrame('.records');
    await shown.locator('.record[aria-selected=true]').getByText('/pods/p3333').waitFor();
    await shown.getByRole('button', { name: /Clear the time filter, 09:00:30/ }).waitFor();
  });

  it('goes to the record at a line', async () => {
    await (
      await services()
    ).workbench.showRecords(run, { around: { file: 'audit.log', line: 700_001 } });
    await currentRow().getByText('/pods/p700000').waitFor();
    await frame.getByRole('complementary').getByText('audit.log:700001').waitFor();
  });

  it('closes with its run', async () => {
    const isOpen = () =>
      vscode.window.tabGroups.activeTabGroup.tabs.some(({ label }) => label === 'Records: million');
    assert.ok(isOpen());
    await (await services()).runs.close(run);
    await eventually(() => !isOpen());
  });
});

it('shows a line that holds HTML and a command link as text, and opens it', async () => {
  const text =
    '<img src=x onerror="document.title=1"><a href="command:workbench.action.quit">a</a> [b](command:workbench.action.quit)';
  const { frame } = await showRecords(
    tempFolder({
      'kubelet.log': `2026-03-10T09:00:00Z starting\n2026-03-10T09:00:01Z ${text}\n2026-03-10T09:00:02Z done\n`,
    }),
  );
  await frame.getByRole('grid').getByText(text).click();
  await frame.getByRole('complementary').getByText(text).first().waitFor();
  assert.equal(await frame.locator('#root :is(img, a)').count(), 0);
  await press('o');
  await eventually(() => {
    const { document, selection } = vscode.window.activeTextEditor;
    assert.ok(document.lineAt(selection.start.line).text.endsWith(text));
  });
});
