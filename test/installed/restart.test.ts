import assert from 'node:assert/strict';
import { it } from 'mocha';
import { eventually, launch, openFile, page, palette, reload, treeRow } from './support';

const status = () => page.locator('.statusbar-item', { hasText: 'Inquest:' });
const recordGroup = () => treeRow(/\d · 09:\d\d/);

it('remembers a run in Restricted Mode, and opens it only when it is looked at', async () => {
  const { restart } = await launch({
    restricted: true,
    files: { 'loop.service': '[Service]\nRestart=always\nRestartSec=soon\n' },
  });
  await page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor();
  await palette('Inquest: Open Sample Run');
  await status().filter({ hasText: /error/ }).waitFor();
  await reload();
  await recordGroup().waitFor();

  await palette('View: Show Explorer');
  await restart();
  // A unit file starts the extension, but not the run.
  await openFile('loop.service');
  await page.locator('.squiggly-warning, .squiggly-error').first().waitFor();
  assert.equal(await status().count(), 0);
  await page.getByRole('tab', { name: /^Inquest/ }).click();
  await recordGroup().waitFor();

  await palette('Inquest: Close Run');
  await reload();
  await page.getByRole('button', { name: 'Open Sample Run' }).waitFor();
});

it('opens the sample unasked in a workspace that wants it, and keeps evidence across a reload', async () => {
  await launch({ files: { '.inquest/open-sample': '' } });
  await recordGroup().waitFor();
  await page.locator('.pane-header', { hasText: 'Files' }).click();
  await treeRow(/^\s*log\s*\d+ file/).click();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  const firstLine = page.locator('.editor-instance .view-line').first();
  const text = await firstLine.innerText();
  await reload();
  await eventually(async () => assert.equal(await firstLine.innerText(), text));
});
