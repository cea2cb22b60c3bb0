import path from 'node:path';

/** A quick look, with no parser: whether the text could concern one of these unit files. */
export function namesUnit(text: string, unitFiles: readonly string[]): boolean {
  return unitFiles.some((file) => text.includes(path.basename(file).replace(/@?\.service.*$/, '')));
}

/** Go text with none of these holds no script that the checks would look at. */
export const SHELL_SIGN = /systemctl|journalctl|systemd\/system/;
