// Opens VS Code with the extension on a scratch copy of the sample. Usage: npm start [-- RUN]
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fail, node } from './lib/commands.mjs';
import { startCodeServer } from './vscode/code-server.mjs';
import { findVsCode } from './vscode/find.mjs';
import { exitOnSignals, startGroup } from './vscode/processes.mjs';
import {
  copySampleWorkspace,
  createProfile,
  installExtension,
  profileArguments,
  profileEnvironment,
  scratchFolder,
} from './vscode/profile.mjs';

if (process.argv[2]) {
  const run = path.resolve(process.env.INIT_CWD ?? '.', process.argv[2]);
  if (!existsSync(run)) fail(`${run} does not exist.`, 2);
  process.env.INQUEST_OPEN_RUN = run;
}

exitOnSignals();
const scratch = scratchFolder();
const vsix = path.join(scratch, 'inquest.vsix');
console.log('Building Inquest');
node(['scripts/package.mjs', vsix], { stdio: ['ignore', 'ignore', 'inherit'] });

const vscode = await findVsCode();
const profile = createProfile(path.join(scratch, 'profile'));
installExtension(vscode, profile, vsix);

const workspace = copySampleWorkspace(path.join(scratch, 'sample'));
// The extension starts, and opens the run, in a workspace that holds this file.
mkdirSync(path.join(workspace, '.inquest'), { recursive: true });
writeFileSync(path.join(workspace, '.inquest', 'open-sample'), '');

const args = ['--disable-workspace-trust', workspace];
const { exited } = await (vscode.kind === 'server' ? serve() : openOnDesktop());
console.log('The workspace is a scratch copy. Press Ctrl+C to stop and discard it.');
const [status] = await exited;
process.exit(status ?? 1);

async function serve() {
  const password = randomBytes(12).toString('hex');
  const server = await startCodeServer(vscode, { profile, password, args });
  console.log(`\n  Open      ${server.address}/\n  Password  ${password}\n`);
  return server;
}

function openOnDesktop() {
  // Electron's sandbox does not start as root.
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  return startGroup(
    vscode.executable,
    [...profileArguments(vscode, profile), ...sandbox, ...args],
    {
      env: profileEnvironment(vscode, profile),
      stdio: 'ignore',
    },
  );
}
