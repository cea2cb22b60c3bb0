import { readFileSync } from 'node:fs';
import { SourceMap } from 'node:module';
import Mocha from 'mocha';
import { capture } from './ui';

/** Each test file by name, as a function that loads it. */
export type TestFiles = Record<string, () => void>;

/** The extension host ignores source maps, so places in the bundle are translated here. */
function describeError(error: Error): string {
  const map = new SourceMap(JSON.parse(readFileSync(`${__filename}.map`, 'utf8')));
  return String(error.stack ?? error).replace(
    /[^\s(]*suite\.cjs:(\d+):(\d+)/g,
    (all, line, column) => {
      const entry = map.findEntry(line - 1, column - 1);
      if (!('originalSource' in entry)) return all;
      return `${entry.originalSource.replace('../../', '')}:${entry.originalLine + 1}`;
    },
  );
}

/** Runs the files with Mocha and reports to scripts/test-window.mjs. Rejects if a test failed. */
export async function runFiles(files: TestFiles, beforeFile: () => Promise<void>): Promise<void> {
  const mocha = new Mocha({ timeout: 180_000, reporter: Mocha.reporters.Base });
  if (process.env.INQUEST_TEST_GREP) mocha.fgrep(process.env.INQUEST_TEST_GREP);
  mocha.suite.emit('pre-require', globalThis, 'suite', mocha);

  const screenshots: Promise<void>[] = [];
  for (const [name, load] of Object.entries(files)) {
    Mocha.describe(`${name}:`, () => {
      Mocha.before(beforeFile);
      // The next test must not change the window before its picture is taken.
      Mocha.afterEach(() => Promise.all(screenshots));
      Mocha.after(() => Promise.all(screenshots));
      load();
    });
  }

  const tally = { passed: 0, failed: 0 };
  await new Promise((resolve) => {
    mocha
      .run(resolve)
      .on('pass', (test) => {
        tally.passed++;
        console.log(`ok    ${test.fullTitle()} (${test.duration} ms)`);
      })
      .on('pending', (test) => console.log(`skip  ${test.fullTitle()}`))
      .on('fail', (test, error) => {
        tally.failed++;
        console.log(`FAIL  ${test.fullTitle()}\n${describeError(error).replace(/^/gm, '      ')}`);
        screenshots.push(
          capture(`failed-${test.fullTitle().slice(0, 120)}`).then(
            (file) => console.log(`      ${file}`),
            () => console.log('      There is no window to take a screenshot of.'),
          ),
        );
      });
  });
  console.log(`tally ${JSON.stringify(tally)}`);
  if (tally.failed > 0 || tally.passed === 0) throw new Error('The suite did not pass.');
}
