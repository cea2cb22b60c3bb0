// Starts programs that never outlive this one.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';

/** A signal would otherwise end the process without running its `exit` handlers. */
export function exitOnSignals() {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
}

/** Starts a program in a process group of its own; `stop` ends the whole group. */
export function startGroup(program, args, options) {
  const child = spawn(program, args, { detached: true, stdio: 'pipe', ...options });
  const exited = once(child, 'exit');
  const kill = () => signalGroup(child.pid, 'SIGKILL');
  process.prependListener('exit', kill);
  const stop = async () => {
    signalGroup(child.pid, 'SIGTERM');
    const impatience = setTimeout(kill, 10_000);
    await exited;
    clearTimeout(impatience);
    kill();
    process.off('exit', kill);
  };
  return { child, exited, stop };
}

function signalGroup(pid, signal) {
  if (process.platform === 'win32') return void spawnSync('taskkill', ['/pid', pid, '/t', '/f']);
  try {
    process.kill(-pid, signal);
  } catch {
    // The group has ended already.
  }
}

/** Resolves with the pattern's first group once the program prints a match. */
export function printed({ child, exited }, pattern, log = () => {}) {
  return new Promise((resolve, reject) => {
    let output = '';
    let match;
    const read = (chunk) => {
      log(String(chunk));
      if (match) return;
      output += chunk;
      match = pattern.exec(output);
      if (match) resolve(match[1]);
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    exited.then(() => reject(new Error(`${child.spawnfile} ended early:\n${output}`)), reject);
  });
}
