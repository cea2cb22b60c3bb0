import { printed, startGroup } from './processes.mjs';
import { profileArguments, profileEnvironment } from './profile.mjs';

/** Serves VS Code on loopback. Only tests leave out the password: the server offers a shell. */
export async function startCodeServer(vscode, { profile, password, port = 0, args = [], log }) {
  const group = startGroup(
    vscode.executable,
    [
      `--bind-addr=127.0.0.1:${port}`,
      `--auth=${password ? 'password' : 'none'}`,
      '--disable-telemetry',
      '--disable-update-check',
      '--disable-proxy',
      ...profileArguments(vscode, profile),
      ...args,
    ],
    { env: { ...profileEnvironment(vscode, profile), PASSWORD: password } },
  );
  const address = await printed(group, /listening on (http:\/\/127\.0\.0\.1:\d+)\//, log);
  return { ...group, address };
}
