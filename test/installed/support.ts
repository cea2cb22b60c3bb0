// Drives the packaged extension in an ordinary window. There is no `vscode` API here.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import {
  copySampleWorkspace,
  createProfile,
  installExtension,
  testSettings,
} from '../../scripts/vscode/profile.mjs';
import { openWindow } from '../../scripts/vscode/window.mjs';
import { recordedRun, tempFolder, writeFiles } from '../window/support/files';
import { runFiles, type TestFiles } from '../window/support/runner';
import { page, palette, usePage } from '../window/support/ui';

export * from '../window/support/files';
export * from '../window/support/ui';

interface LaunchOptions {
  /** Leaves the workspace untrusted. */
  restricted?: boolean;
  settings?: Record<string, unknown>;
  /** Added to the copy of the sample workspace. */
  files?: Record<string, string>;
}

const vscode = JSON.parse(process.env.INQUEST_VSCODE!);
let current: Awaited<ReturnType<typeof openWindow>> | undefined;

async function closeWindow(): Promise<void> {
  await current?.close();
  current = undefined;
}

/** Installs the VSIX into a clean profile and opens a window in place of the last. Sets `page`. */
export async function launch({ restricted = false, settings, files = {} }: LaunchOptions = {}) {
  const folder = tempFolder({}, 'w');
  const workspace: string = copySampleWorkspace(path.join(folder, 'workspace'));
  writeFiles(workspace, files);
  const profile: string = createProfile(folder, {
    ...testSettings,
    'security.workspace.trust.startupPrompt': 'never',
    ...settings,
  });
  installExtension(vscode, profile, process.env.INQUEST_VSIX);

  async function open(port?: string): Promise<void> {
    await closeWindow();
    current = await openWindow(vscode, { profile, workspace, restricted, port });
    await usePage(current.page);
    // A menu that opens before the extension's manifest is read lacks its entries.
    await page
      .locator('.activitybar')
      .getByRole('tab', { name: /^Inquest/ })
      .waitFor();
  }
  async function restart(): Promise<void> {
    if (vscode.kind === 'server') {
      // A closing tab loses the last seconds of state. A reload saves it all, so reload to nothing.
      await page.route(page.url(), (route) =>
        route.fulfill({ contentType: 'text/html', body: '' }),
      );
      await leavePage();
    }
    await open(current?.port);
  }
  await open();
  /** `restart` quits VS Code and starts it again on the same profile. */
  return { workspace, profile, restart };
}

async function leavePage(): Promise<void> {
  const loaded = page.waitForEvent('load', { timeout: 120_000 });
  await palette('Developer: Reload Window');
  await loaded;
}

export async function reload(): Promise<void> {
  await leavePage();
  await usePage(page);
}

/** Shows a file of the workspace through Quick Open. */
export async function openFile(name: string): Promise<void> {
  await palette('Go to File...');
  await page.locator('.quick-input-box input').fill(name);
  const label = path.basename(name);
  await page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first().click();
  await page.locator('.tab.active', { hasText: label }).waitFor();
}

/** The lab's recording, saved outside the checkout. */
export function download(): string {
  return path.join(tempFolder({ 'job.tar.xz': readFileSync(recordedRun) }), 'job.tar.xz');
}

export function main(files: TestFiles): Promise<void> {
  return runFiles(files, closeWindow).finally(closeWindow);
}
