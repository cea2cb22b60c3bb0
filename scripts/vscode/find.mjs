// Chooses the VS Code to test in, and installs it if need be.
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { fail, run, which } from '../lib/commands.mjs';

const defaultCodeServer = '4.114.0';

const cacheFolder = path.join(
  process.env.XDG_CACHE_HOME ?? path.join(homedir(), '.cache'),
  'inquest-dev',
);

/** `kind` is `desktop` or `server`. `executable` shows a window; `cli` installs extensions. */
export async function findVsCode(version = process.env.INQUEST_CODE_SERVER) {
  if (!version) return onDesktop() ?? codeServer(defaultCodeServer) ?? (await download());
  return codeServer(version) ?? fail(`code-server ${version} needs micromamba on PATH.`);
}

function hasDisplay() {
  return process.platform !== 'linux' || !!(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

function onDesktop() {
  const cli = which('code');
  if (!cli || !hasDisplay()) return undefined;
  // `code` returns at once, so tests need the application behind it. A remote terminal's has none.
  const bin = path.dirname(realpathSync(cli));
  const executable = cli.startsWith('/snap/')
    ? '/snap/code/current/usr/share/code/code'
    : ['../code', '../Code.exe', '../../../MacOS/Code', '../../../MacOS/Electron']
        .map((relative) => path.join(bin, relative))
        .find(existsSync);
  return executable && { kind: 'desktop', name: 'desktop VS Code', executable, cli };
}

function codeServer(version) {
  const prefix = path.join(cacheFolder, `code-server-${version}`);
  const executable = path.join(prefix, 'bin', 'code-server');
  if (!existsSync(executable)) {
    const micromamba = which('micromamba');
    if (!micromamba || process.platform === 'win32') return undefined;
    console.log(`Installing code-server ${version} in ${prefix}`);
    run(micromamba, ['create', '-qy', '-p', prefix, '-c', 'conda-forge', `code-server=${version}`]);
  }
  return { kind: 'server', name: `code-server ${version}`, executable, cli: executable };
}

async function download() {
  if (!hasDisplay()) {
    fail('VS Code needs a display. Put xvfb-run before this command, or install micromamba.');
  }
  // Imported late, because `npm start` loads this file before it has installed anything.
  const electron = await import('@vscode/test-electron');
  const executable = await electron.downloadAndUnzipVSCode({ cachePath: cacheFolder });
  const cli = electron.resolveCliPathFromVSCodeExecutablePath(executable);
  return { kind: 'desktop', name: 'downloaded VS Code', executable, cli };
}

/** The browser that shows code-server to the tests. */
export function findChromium() {
  const find = () =>
    process.env.INQUEST_CHROMIUM ??
    which('chromium', 'chromium-browser', 'google-chrome') ??
    ['/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'].find(existsSync);
  if (!find() && process.getuid?.() === 0 && which('apt-get')) {
    console.log('Installing Chromium');
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    run('apt-get', ['update', '-qq'], { env });
    run('apt-get', ['install', '-y', '-qq', 'chromium'], { env });
  }
  const install =
    process.platform === 'darwin' ? 'brew install google-chrome' : 'sudo apt-get install chromium';
  return find() ?? fail(`The window tests need Chromium. Run: ${install}`);
}
