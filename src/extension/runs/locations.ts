import path from 'node:path';
import type * as vscode from 'vscode';

export function engineScript(context: vscode.ExtensionContext): string {
  return context.asAbsolutePath(path.join('dist', 'engine.js'));
}

export function cacheDir(context: vscode.ExtensionContext): string {
  return path.join(context.globalStorageUri.fsPath, 'cache');
}

/** `file` relative to `folder` with forward slashes: empty for the folder, undefined outside it. */
export function pathWithin(folder: string, file: string, paths = path): string | undefined {
  const parts = paths.relative(folder, file).split(paths.sep);
  const relative = parts.join('/');
  return parts[0] === '..' || paths.isAbsolute(relative) ? undefined : relative;
}
