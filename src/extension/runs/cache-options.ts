import * as vscode from 'vscode';
import type { CacheOptions } from '../engine/protocol';
import { cacheDir } from './locations';

export function cacheOptions(context: vscode.ExtensionContext): CacheOptions {
  const megabytes = vscode.workspace.getConfiguration('inquest').get('cache.maxSizeMB');
  const isSet = typeof megabytes === 'number' && megabytes >= 0;
  return { cacheDir: cacheDir(context), cacheLimitBytes: isSet ? megabytes * 2 ** 20 : undefined };
}
