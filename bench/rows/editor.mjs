import { mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { root } from '../../scripts/lib/commands.mjs';
import { findVsCode } from '../../scripts/vscode/find.mjs';
import {
  createProfile,
  profileArguments,
  profileEnvironment,
  scratchFolder,
} from '../../scripts/vscode/profile.mjs';
import { percentile } from '../measure.mjs';
import { size } from '../results.mjs';

export async function measure({ inputs, runs }) {
  const input = await inputs.audit();
  const vscode = await findVsCode();
  const probe = path.join(root, '.cache', 'editor-probe.cjs');
  const entryPoints = [path.join(root, 'bench', 'probes', 'editor.ts')];
  await build({
    entryPoints,
    outfile: probe,
    bundle: true,
    platform: 'node',
    external: ['vscode'],
  });
  const results = [];
  for (let run = 0; run < runs; run++) results.push(await inNewWindow(vscode, probe, input));
  const row = (work, key, limit) => {
    const values = results.map((result) => result[key]);
    return { work, measured: vscode.name, value: percentile(values, 0.5), limit, unit: ' ms' };
  };
  return [
    row('Loading and activating the extension', 'activationMs', 100),
    row('CPU time of that', 'activationCpuMs'),
    row(`Longest stall of the extension host, indexing ${size(input.bytes)}`, 'stallMs', 50),
  ];
}

async function inNewWindow(vscode, probe, input) {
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
    launchArgs: [workspace, ...profileArguments(vscode, profile)],
    extensionTestsEnv: {
      ...(vscode.kind === 'desktop' && profileEnvironment(vscode, profile)),
      INQUEST_VSCODE: JSON.stringify(vscode),
      BENCH_RUN: input.dir,
      BENCH_RESULT: resultFile,
    },
  }).finally(() => (console.log = log));
  const result = JSON.parse(readFileSync(resultFile, 'utf8'));
  if (result.records !== input.records) {
    throw new Error(`The editor read ${result.records} of ${input.records} records`);
  }
  return result;
}
