import { mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { root } from '../scripts/lib/commands.mjs';
import {
  createProfile,
  profileArguments,
  profileEnvironment,
  scratchFolder,
} from '../scripts/vscode/profile.mjs';
import { devToolsPortFile } from '../scripts/vscode/window.mjs';

/** Runs `probes/NAME.ts` in a new window's extension host, and returns what it wrote. */
export async function inNewWindow(vscode, name, input) {
  const probe = path.join(root, '.cache', `${name}-probe.cjs`);
  await build({
    entryPoints: [path.join(root, 'bench', 'probes', `${name}.ts`)],
    outfile: probe,
    bundle: true,
    platform: 'node',
    external: ['vscode', 'playwright-core'],
  });
  const scratch = scratchFolder();
  const profile = createProfile(path.join(scratch, 'profile'));
  const workspace = path.join(scratch, 'workspace');
  const resultFile = path.join(scratch, 'result.json');
  mkdirSync(workspace);
  const launcher = path.join(root, 'scripts', 'vscode', 'launcher.mjs');
  // runTests logs its exit code, which would land in the middle of the table.
  const { log } = console;
  console.log = () => undefined;
  await runTests({
    vscodeExecutablePath: vscode.kind === 'server' ? launcher : vscode.executable,
    extensionDevelopmentPath: root,
    extensionTestsPath: probe,
    launchArgs: [workspace, '--remote-debugging-port=0', ...profileArguments(vscode, profile)],
    extensionTestsEnv: {
      ...(vscode.kind === 'desktop' && profileEnvironment(vscode, profile)),
      INQUEST_VSCODE: JSON.stringify(vscode),
      INQUEST_DEVTOOLS_PORT_FILE: devToolsPortFile(vscode, profile),
      BENCH_RUN: input?.dir,
      BENCH_RESULT: resultFile,
    },
  }).finally(() => (console.log = log));
  const result = JSON.parse(readFileSync(resultFile, 'utf8'));
  if (input && result.records !== input.records) {
    throw new Error(`The editor read ${result.records} of ${input.records} records`);
  }
  return result;
}
