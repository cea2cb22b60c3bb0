// A profile is a folder that holds everything one VS Code keeps, so that none of it is the user's.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { root } from '../lib/commands.mjs';

const quietSettings = {
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'chat.disableAIFeatures': true,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.enableExperiments': false,
  'workbench.colorTheme': 'Default Dark Modern',
};

/** Playwright cannot reach native dialogs and menus, and animation only makes it wait. */
export const testSettings = {
  'files.simpleDialog.enable': true,
  'files.autoSave': 'off',
  'window.dialogStyle': 'custom',
  'window.titleBarStyle': 'custom',
  'window.menuStyle': 'custom',
  'workbench.reduceMotion': 'on',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'editor.minimap.enabled': false,
  'git.enabled': false,
  'remote.autoForwardPorts': false,
};

/** A temporary folder that is removed when the process exits. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'inquest-')));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export function createProfile(folder, settings = {}) {
  const user = path.join(folder, 'data', 'User');
  mkdirSync(user, { recursive: true });
  const text = JSON.stringify({ ...quietSettings, ...settings }, null, 2);
  writeFileSync(path.join(user, 'settings.json'), text);
  return folder;
}

export function profileArguments(vscode, profile) {
  return [
    `--user-data-dir=${path.join(profile, 'data')}`,
    `--extensions-dir=${path.join(profile, 'extensions')}`,
    ...(vscode.kind === 'server' ? [`--config=${path.join(profile, 'code-server.yaml')}`] : []),
  ];
}

export function profileEnvironment(vscode, profile) {
  // Set in VS Code's own terminal, these would hand the launch to the window that is open there.
  const env = { ...process.env, VSCODE_IPC_HOOK_CLI: undefined, ELECTRON_RUN_AS_NODE: undefined };
  if (vscode.kind === 'desktop') return env;
  return {
    ...env,
    PATH: path.dirname(vscode.executable) + path.delimiter + env.PATH,
    XDG_DATA_HOME: path.join(profile, 'share'),
    EXTENSIONS_GALLERY: '{}',
    // Each of these would override the address or password that we choose.
    PORT: undefined,
    CODE_SERVER_HOST: undefined,
    HASHED_PASSWORD: undefined,
  };
}

export function installExtension(vscode, profile, vsix) {
  const args = [...profileArguments(vscode, profile), `--install-extension=${vsix}`];
  const options = { env: profileEnvironment(vscode, profile), stdio: 'pipe' };
  if (process.platform !== 'win32') return execFileSync(vscode.cli, args, options);
  // There `code` is a batch file, which only a shell can run.
  const quoted = (text) => `"${text}"`;
  return execFileSync(quoted(vscode.cli), args.map(quoted), { ...options, shell: true });
}

export function copySampleWorkspace(to) {
  cpSync(path.join(root, 'media', 'sample', 'workspace'), to, { recursive: true });
  return to;
}
