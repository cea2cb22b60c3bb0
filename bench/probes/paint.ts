// Types queries into the records view, and reads how long each took to reach the screen.
import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { chromium, type Browser, type Frame } from 'playwright-core';
import * as vscode from 'vscode';
import type { Services } from '../../src/extension/api';

const FILTERS = [
  ...['verb:get', 'verb:list', '-verb:watch', 'code:2xx', 'code:4xx OR code:5xx'],
  ...['resource:pods', 'duration:>10ms', 'user:system*'],
];
const SCOPES = ['', '-resource:leases', 'namespace:open*', 'stage:ResponseComplete', '-code:404'];
const WORDS = ['forbidden', 'leases', '"not found"'];

export async function run(): Promise<void> {
  const extension = vscode.extensions.getExtension<Services>('inquest.inquest')!;
  const { runs, workbench } = await extension.activate();
  const opened = (await runs.open(process.env.BENCH_RUN!))!;
  // Playwright cannot drive a webview that loaded before it connected.
  const [port] = readFileSync(process.env.INQUEST_DEVTOOLS_PORT_FILE!, 'utf8').split('\n');
  const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`);
  await workbench.showRecords(opened, { focus: 'query' });
  const frame = await recordsFrame(browser);
  const fieldMs = [];
  const textMs = [];
  for (const filter of FILTERS) {
    for (const scope of SCOPES) fieldMs.push(await time(frame, `${filter} ${scope}`.trim()));
  }
  for (const word of WORDS) textMs.push(await time(frame, word));
  const records = opened.triage?.records.audit;
  writeFileSync(process.env.BENCH_RESULT!, JSON.stringify({ records, fieldMs, textMs }));
}

async function recordsFrame(browser: Browser): Promise<Frame> {
  for (let attempt = 0; attempt < 600; attempt++) {
    for (const frame of browser
      .contexts()[0]!
      .pages()
      .flatMap((page) => page.frames())) {
      // A webview replaces its frame while it loads.
      if (
        await frame
          .locator('[data-painted]')
          .count()
          .catch(() => 0)
      )
        return frame;
    }
    await pause(100);
  }
  throw new Error('The records view did not appear.');
}

async function time(frame: Frame, query: string): Promise<number> {
  await frame.locator('.query input').fill(query);
  await frame.page().keyboard.press('Enter');
  await frame.locator(`[data-painted=${JSON.stringify(query)}]`).waitFor();
  return frame.evaluate(() => performance.getEntriesByName('query-to-paint')[0]!.duration);
}
