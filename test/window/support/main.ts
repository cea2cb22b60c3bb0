// The suite's entry point in the extension host.
import { readFileSync } from 'node:fs';
import { attach, windowSize } from '../../../scripts/vscode/window.mjs';
import { resetWindow } from './editor';
import { runFiles, type TestFiles } from './runner';
import { page, usePage } from './ui';

export async function main(files: TestFiles): Promise<void> {
  try {
    const [port] = readFileSync(process.env.INQUEST_DEVTOOLS_PORT_FILE!, 'utf8').split('\n');
    await usePage(await attach(port));
    await page.setViewportSize(windowSize);
  } catch (error) {
    console.log('Could not attach to the window.', error);
    throw error;
  }
  await runFiles(files, resetWindow);
}
