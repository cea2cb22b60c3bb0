#!/usr/bin/env node
// Stands in for VS Code's executable, so that @vscode/test-electron runs a suite on code-server.
import path from 'node:path';
import { exitOnSignals } from './processes.mjs';
import { log, serveInBrowser } from './window.mjs';

const [workspace, ...args] = process.argv.slice(2);
const option = (name) => args.find((arg) => arg.startsWith(`--${name}=`)).slice(name.length + 3);

exitOnSignals();
// Standard input closes when the test runner ends, however it ends.
process.stdin.on('end', () => process.exit(1)).resume();

const { page, host, show } = await serveInBrowser(JSON.parse(process.env.INQUEST_VSCODE), {
  profile: path.dirname(option('user-data-dir')),
  workspace,
  args: ['--disable-workspace-trust'],
});
page.on('crash', () => {
  console.error('The window crashed.');
  process.exit(1);
});
await page.exposeFunction('codeAutomationLog', (level, parts) => log(`[${level}] ${parts}`));
await page.exposeFunction('codeAutomationExit', (code) => process.exit(code));
await show(
  Object.fromEntries(
    ['extensionDevelopmentPath', 'extensionTestsPath'].map((name) => [
      name,
      `vscode-remote://${host}${encodeURI(option(name))}`,
    ]),
  ),
);
