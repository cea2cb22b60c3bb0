import assert from 'node:assert/strict';
import { it } from 'mocha';
import { launch, openFile, page, palette, reload, treeRow } from './support';

const status = () => page.locator('.statusbar-item', { hasText: 'Inquest:' });

it('remembers a run in Restricted Mode, and opens it only when it is looked at', async () => {
  const { restart } = await launch({
    restricted: true,
    files: { 'loop.service': '[Service]\nRestart=always\nRestartSec=soon\n' },
  });
  await page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor();
  await palette('Inquest: Open Sample Run');
  await status()
    .filter({ hasText: /\d+ error/ })
    .waitFor();
  await reload();
  await treeRow('Audit logs').waitFor();

  await palette('View: Show Explorer');
  await restart();
  // A unit file starts the extension, but not the run.
  await openFile('loop.service');
  await page.locator('.squiggly-warning, .squiggly-error').first().waitFor();
  assert.equal(await status().count(), 0);
  await page.getByRole('tab', { name: /^Inquest/ }).click();
  await treeRow('Audit logs').waitFor();

  await palette('Inquest: Close Run');
  await reload();
  await page.getByRole('button', { name: 'Open Sample Run' }).waitFor();
});
