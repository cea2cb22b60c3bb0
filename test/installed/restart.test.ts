import assert from 'node:assert/strict';
import { it } from 'mocha';
import {
  launch,
  notification,
  openFile,
  page,
  palette,
  reload,
  showViews,
  treeRow,
} from './support';

const status = () => page.locator('.statusbar-item', { hasText: 'Inquest:' });
const editorLine = (text: string) => page.locator('.editor-instance .view-line', { hasText: text });

it('remembers a run in Restricted Mode, and opens it only when it is looked at', async () => {
  const { restart } = await launch({
    restricted: true,
    files: {
      'download/journal.txt': '2026-03-10T09:00:00+0000 worker-a kubelet[812]: evicting\n',
      'loop.service': '[Service]\nRestart=always\nRestartSec=soon\n',
    },
  });
  await page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor();
  await treeRow('download').click({ button: 'right' });
  // A menu ignores a click that comes the moment it opens.
  await page.getByRole('menuitem', { name: 'Open Run…' }).click({ delay: 300 });
  await treeRow('Search 1 record').waitFor();
  await showViews('Records');
  for (const text of ['Journals', 'worker-a', 'kubelet', 'evicting']) await treeRow(text).click();
  await editorLine('evicting').waitFor();

  await reload();
  await treeRow('Journals').waitFor();
  await editorLine('evicting').waitFor();

  await palette('View: Close All Editors');
  await palette('View: Show Explorer');
  await restart();
  // A unit file starts the extension, but not the run.
  await openFile('loop.service');
  await page.locator('.squiggly-warning, .squiggly-error').first().waitFor();
  assert.equal(await status().count(), 0);
  await page.getByRole('tab', { name: /^Inquest/ }).click();
  await treeRow('Journals').waitFor();
  // The window loads three times.
}).timeout(280_000);

it('opens the sample unasked, keeps its index through Clear Cache, and leaves it closed', async () => {
  await launch({ files: { '.inquest/open-sample': '' } });
  await page.locator('.pane-header', { hasText: 'Sample run' }).waitFor();
  await status().filter({ hasText: '4 tests failed' }).waitFor();
  await palette('View: Show Explorer');
  await reload();
  await palette('Inquest: Clear Cache');
  await notification('The cache holds nothing to clear. Kept the index of 1 open run.').waitFor();

  await palette('Inquest: Close Run');
  await page.getByRole('tab', { name: /^Inquest/ }).click();
  await page.getByRole('button', { name: 'Open Sample Run' }).waitFor();
  await reload();
  // The answer shows that the extension has started, and has opened nothing.
  await palette('Inquest: Close All Runs');
  await notification('There is no open run to close.').waitFor();
});
