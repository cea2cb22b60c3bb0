// Retakes the README's pictures from the packaged extension in a real window. Needs pngquant.
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { node, root } from './lib/commands.mjs';
import { findVsCode } from './vscode/find.mjs';
import { exitOnSignals } from './vscode/processes.mjs';
import {
  copySampleWorkspace,
  createProfile,
  installExtension,
  scratchFolder,
  testSettings,
} from './vscode/profile.mjs';
import { logFile, openWindow, windowSize } from './vscode/window.mjs';

const settings = {
  ...testSettings,
  'window.title': 'Inquest',
  'window.commandCenter': false,
  'breadcrumbs.enabled': false,
  'editor.wordWrap': 'on',
  'editor.fontSize': 12,
  'editor.glyphMargin': false,
  'editor.stickyScroll.enabled': false,
};

exitOnSignals();
const vscode = await findVsCode();
const scratch = scratchFolder();
const vsix = path.join(scratch, 'inquest.vsix');
node(['scripts/package.mjs', vsix]);
const profile = createProfile(path.join(scratch, 'profile'), settings);
installExtension(vscode, profile, vsix);
mkdirSync(path.dirname(logFile), { recursive: true });
const workspace = copySampleWorkspace(path.join(scratch, 'workspace'));
const { page, close } = await openWindow(vscode, { profile, workspace });
page.setDefaultTimeout(90_000);
await page.setViewportSize({ width: 1680, height: 1170 });

await page.locator('.activitybar').getByRole('tab', { name: 'Inquest' }).click();
await page.getByRole('button', { name: 'Open Sample Run' }).click();
await page.locator('.statusbar-item', { hasText: 'Inquest: 4 tests failed' }).waitFor();
await widen('.part.sidebar', 330);
await pick('>Inquest: Why Did This Run Fail?', 'Why Did This Run Fail?');
await inWebview('vscode-button:has-text("Go to Source")').click();
await page.locator('.codelens-decoration a').first().waitFor();
await widen('.editor-group-container', 690);
await save('triage');

await page.setViewportSize(windowSize);
await pick('>View: Close All Editor Groups', 'Close All Editor Groups');
await pick('>View: Toggle Primary Side Bar Visibility', 'Toggle Primary Side Bar');
await pick('localdns.service', 'localdns.service');
await page.locator('.codelens-decoration a', { hasText: 'Threshold' }).click();
await inWebview('.budget :text("fails after")').waitFor();
await save('restart-budget');
await close();
process.exit(0);

async function pick(typed, row) {
  await page.keyboard.press('F1');
  await page.locator('.quick-input-box input').fill(typed);
  await page.locator('.quick-input-list .monaco-list-row', { hasText: row }).first().click();
}

async function widen(part, width) {
  const box = await page.locator(part).first().boundingBox();
  await page.mouse.move(box.x + box.width, box.y + 20);
  await page.mouse.down();
  await page.mouse.move(box.x + width, box.y + 20);
  await page.mouse.up();
}

function inWebview(selector) {
  const outer = page.locator('iframe.webview:visible').last().contentFrame();
  return outer.locator('#active-frame').contentFrame().locator(selector).first();
}

async function save(name) {
  await page.mouse.move(0, 0);
  // Charts are drawn again after a resize, and scroll bars fade.
  await page.waitForTimeout(3000);
  const file = path.join(root, 'docs', 'images', `${name}.png`);
  await page.screenshot({
    path: file,
    style: '.notifications-toasts { display: none !important }',
  });
  execFileSync('pngquant', ['--force', '--nofs', '--output', file, file]);
  console.log(file);
}
