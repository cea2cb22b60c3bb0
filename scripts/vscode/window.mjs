// Opens a VS Code window that Playwright drives: Electron itself, or code-server in Chromium.
import { appendFileSync } from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { root } from '../lib/commands.mjs';
import { startCodeServer } from './code-server.mjs';
import { findChromium } from './find.mjs';
import { printed, startGroup } from './processes.mjs';
import { profileArguments, profileEnvironment } from './profile.mjs';

export const windowSize = { width: 1440, height: 900 };
export const logFile = path.join(root, '.cache', 'window.log');

export function log(text) {
  appendFileSync(logFile, text.endsWith('\n') ? text : `${text}\n`);
}

/** Where Chromium or Electron writes the port that it chose for the DevTools protocol. */
export function devToolsPortFile(vscode, profile) {
  return path.join(profile, vscode.kind === 'server' ? 'browser' : 'data', 'DevToolsActivePort');
}

/** The first page of the browser or application that listens on this DevTools port. */
export async function attach(port) {
  const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`, { timeout: 120_000 });
  const [context] = browser.contexts();
  return context.pages()[0] ?? context.waitForEvent('page');
}

/** Starts code-server and a browser with a blank page; `show` then loads the workbench. */
export async function serveInBrowser(vscode, { profile, workspace, port, args }) {
  const [server, browser] = await Promise.all([
    startCodeServer(vscode, { profile, port, args, log }),
    chromium.launchPersistentContext(path.join(profile, 'browser'), {
      executablePath: findChromium(),
      viewport: windowSize,
      permissions: ['clipboard-read', 'clipboard-write'],
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
      args: [
        '--remote-debugging-port=0',
        '--disable-gpu',
        '--disable-quic',
        '--disable-background-networking',
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      ],
    }),
  ]);
  const [page] = browser.pages();
  page.on('console', (message) => log(`[${message.type()}] ${message.text()}`));
  page.on('pageerror', (error) => log(`[uncaught] ${error.stack}`));
  const { host, port: chosenPort } = new URL(server.address);
  return {
    page,
    host,
    port: chosenPort,
    show(payload = {}) {
      const pairs = JSON.stringify(Object.entries({ skipWelcome: 'true', ...payload }));
      const query = `folder=${encodeURIComponent(workspace)}&payload=${encodeURIComponent(pairs)}`;
      return page.goto(`${server.address}/?${query}`, { timeout: 120_000 });
    },
    async close() {
      await browser.close();
      await server.stop();
    },
  };
}

/** An ordinary window. A browser keeps state by origin, so a restart passes the earlier `port`. */
export async function openWindow(vscode, { profile, workspace, restricted, port }) {
  const args = restricted ? [] : ['--disable-workspace-trust'];
  if (vscode.kind === 'server') {
    const window = await serveInBrowser(vscode, { profile, workspace, port, args });
    await window.show();
    return window;
  }
  const group = startGroup(
    vscode.executable,
    [workspace, '--no-sandbox', '--skip-welcome', '--remote-debugging-port=0']
      .concat(args)
      .concat(profileArguments(vscode, profile)),
    { env: profileEnvironment(vscode, profile) },
  );
  const page = await attach(await printed(group, /listening on ws:\/\/[^:]+:(\d+)\//, log));
  await page.setViewportSize(windowSize);
  return { page, close: group.stop };
}
