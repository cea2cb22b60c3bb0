// Runs test/window in a real VS Code, or with --installed, test/installed against the VSIX.
import { readFileSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { runTests } from '@vscode/test-electron';
import { fail, node, root } from './lib/commands.mjs';
import { findChromium, findVsCode } from './vscode/find.mjs';
import { exitOnSignals } from './vscode/processes.mjs';
import {
  copySampleWorkspace,
  createProfile,
  profileArguments,
  profileEnvironment,
  scratchFolder,
  testSettings,
} from './vscode/profile.mjs';
import { bundleSuite, findTests } from './vscode/suite.mjs';
import { devToolsPortFile, logFile } from './vscode/window.mjs';

/** Longer than any one test may take, so silence this long means that the window is stuck. */
const silenceLimitMs = 300_000;

const { values: options, positionals: filters } = parseArgs({
  allowPositionals: true,
  options: { installed: { type: 'boolean' }, grep: { type: 'string' } },
});
const folder = options.installed ? 'test/installed' : 'test/window';
const files = findTests(folder, filters);
if (files.length === 0) fail(`No test file in ${folder} matches: ${filters.join(' ')}`);

exitOnSignals();
const vscode = await findVsCode();
if (vscode.kind === 'server') findChromium();
console.log(`Testing in ${vscode.name}`);

const scratch = scratchFolder();
const reportFile = path.join(scratch, 'report.txt');
mkdirSync(path.dirname(logFile), { recursive: true });
for (const file of [logFile, reportFile]) writeFileSync(file, '');
Object.assign(process.env, {
  TMPDIR: scratch,
  INQUEST_VSCODE: JSON.stringify(vscode),
  INQUEST_TEST_SCRATCH: scratch,
  INQUEST_TEST_REPORT: reportFile,
  INQUEST_TEST_GREP: options.grep ?? '',
});

const report = followReport();
try {
  await (options.installed ? testInstalled() : testInExtensionHost());
} catch (error) {
  if (!report.tally()) console.error(error);
}
const tally = report.tally();
if (!tally) fail(`The suite did not finish. The window's log is ${logFile}`);
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exit(tally.passed > 0 && tally.failed === 0 ? 0 : 1);

async function testInExtensionHost() {
  node(['scripts/build.mjs', '--dev']);
  const profile = createProfile(path.join(scratch, 'profile'), testSettings);
  const workspace = copySampleWorkspace(path.join(scratch, 'workspace'));
  const launcher = path.join(root, 'scripts', 'vscode', 'launcher.mjs');
  const suite = await bundleSuite(folder, files, './support/main');
  // runTests gives no handle on the process, but ends it on this event.
  process.prependListener('exit', () =>
    process
      .listeners('SIGINT')
      .slice(1)
      .forEach((end) => end()),
  );
  await runTests({
    vscodeExecutablePath: vscode.kind === 'server' ? launcher : vscode.executable,
    extensionDevelopmentPath: root,
    extensionTestsPath: suite,
    launchArgs: [workspace, '--remote-debugging-port=0', ...profileArguments(vscode, profile)],
    extensionTestsEnv: {
      ...(vscode.kind === 'desktop' && profileEnvironment(vscode, profile)),
      INQUEST_DEVTOOLS_PORT_FILE: devToolsPortFile(vscode, profile),
    },
  });
}

async function testInstalled() {
  process.env.INQUEST_VSIX = path.join(scratch, 'inquest.vsix');
  node(['scripts/package.mjs', process.env.INQUEST_VSIX]);
  const suite = await import(pathToFileURL(await bundleSuite(folder, files, './support')).href);
  await suite.default.run();
}

/** Prints what the suite appends to its report, which ends with the counts. */
function followReport() {
  const tallyLine = /^tally (.*)\n/m;
  let shown = 0;
  let heardAt = Date.now();
  const read = () => {
    const text = readFileSync(reportFile, 'utf8');
    if (text.length > shown) heardAt = Date.now();
    process.stdout.write(text.slice(shown).replace(tallyLine, ''));
    shown = text.length;
    return text;
  };
  setInterval(() => {
    read();
    if (Date.now() - heardAt > silenceLimitMs) fail(`The window is stuck. Its log is ${logFile}`);
  }, 250);
  return { tally: () => JSON.parse(tallyLine.exec(read())?.[1] ?? 'null') };
}
