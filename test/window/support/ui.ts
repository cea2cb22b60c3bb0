// What a user does and sees, through Playwright alone.
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Frame, Locator, Page } from 'playwright-core';
import { root } from './files';

const patienceMs = 45_000;

/** The window under test. Set before any test runs, so do not read it at a file's top level. */
export let page: Page;

export async function usePage(shown: Page): Promise<void> {
  page = shown;
  page.setDefaultTimeout(patienceMs);
  await page.locator('.monaco-workbench .statusbar').waitFor({ timeout: 120_000 });
}

/** Retries until `check` neither throws nor returns false. Resolves with its result. */
export async function eventually<T>(
  check: () => T | PromiseLike<T>,
  timeoutMs = patienceMs,
): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      const result = await check();
      if (result !== false) return result;
      throw new Error(`Still not so: ${String(check)}`);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await pause(100);
  }
}

/** Retries until `find` gives something other than null or undefined. */
export function found<T>(find: () => T | PromiseLike<T>): Promise<NonNullable<T>> {
  return eventually(async () => {
    const result = await find();
    if (result == null) throw new Error(`Still nothing from: ${String(find)}`);
    return result;
  });
}

/** Runs the command whose title holds this text from the Command Palette. */
export async function palette(text: string): Promise<void> {
  const input = page.locator('.quick-input-widget .quick-input-box input');
  // The palette lists the commands that exist when it opens, so an early one is opened again.
  await eventually(async () => {
    if (await input.isVisible()) await page.keyboard.press('Escape');
    await page.keyboard.press('F1');
    await input.fill(`>${text}`, { timeout: 5000 });
    await quickPickRow(text).click({ timeout: 5000 });
  });
}

export function quickPickRow(text: string | RegExp): Locator {
  return page.locator('.quick-input-list .monaco-list-row', { hasText: text }).first();
}

/** A row of a tree in the side bar. Only rows that are scrolled into view exist. */
export function treeRow(text: string | RegExp): Locator {
  return page.locator('.part.sidebar .monaco-list-row', { hasText: text }).first();
}

/** The labels of a view's rows, top to bottom. A tree reuses its elements, so theirs is another order. */
export function rowLabels(view: string): Promise<string[]> {
  const pane = page.locator('.part.sidebar .pane', { has: page.locator('h3', { hasText: view }) });
  return pane
    .locator('.monaco-list-row[data-index]')
    .evaluateAll((rows) =>
      rows
        .toSorted((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
        .map((row) => row.querySelector('.label-name')!.textContent!),
    );
}

/** Unfolds these views of the side bar and folds the others, so that their rows have room to exist. */
export function showViews(...titles: string[]): Promise<boolean> {
  return eventually(async () => {
    const headers = await page.locator('.part.sidebar .pane-header:visible').all();
    for (const header of headers) {
      const title = (await header.locator('h3').textContent({ timeout: 2000 }))!;
      const isWanted = titles.some((wanted) => title.startsWith(wanted));
      if ((await header.getAttribute('aria-expanded', { timeout: 2000 })) === String(isWanted))
        continue;
      await header.press('Enter', { timeout: 2000 });
      return false;
    }
    return true;
  });
}

export function notification(text: string | RegExp): Locator {
  return page.locator('.notification-list-item', { hasText: text }).first();
}

/** The document of the visible webview that holds an element matching `selector`. */
export function webviewFrame(selector = 'body > *'): Promise<Frame> {
  return eventually(async () => {
    for (const frame of page.frames()) {
      const outer = frame.parentFrame();
      if (!outer?.parentFrame()) continue;
      const isActive = (await (await frame.frameElement()).getAttribute('id')) === 'active-frame';
      const isShown = isActive && (await (await outer.frameElement()).isVisible());
      if (isShown && (await frame.locator(selector).count()) > 0) return frame;
    }
    throw new Error(`No visible webview holds ${selector}`);
  });
}

/** Saves the window as it is to .cache/screenshots/NAME.png. */
export async function capture(name: string, style = ''): Promise<string> {
  const file = path.join(root, '.cache', 'screenshots', `${name.replace(/[^\w.-]+/g, '-')}.png`);
  await page.screenshot({ path: file, style });
  return file;
}

/** Saves the window without notifications. Hovers, menus and the focus stay as they are. */
export function screenshot(name: string): Promise<string> {
  return capture(name, '.notifications-toasts { display: none !important }');
}
