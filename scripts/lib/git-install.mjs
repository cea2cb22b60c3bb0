import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import path from 'node:path';
import { root } from './commands.mjs';

/**
 * For `npm install -g GIT-URL`, npm prepares a temporary clone with a nested install that inherits
 * `-g`. That leaves a link to the clone where the package belongs, so the package is unpacked into
 * the clone and deleted with it. This puts a real folder back, once the nested install has ended.
 */
export function repairGlobalGitInstall() {
  const { npm_config_global_prefix: prefix, npm_package_name: name } = process.env;
  const isNested = '_PACOTE_NO_PREPARE_' in process.env;
  if (!prefix || isNested || !path.basename(root).startsWith('git-clone')) return;

  const target = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (!existsSync(target) || realpathSync(target) !== realpathSync(root)) return;
  unlinkSync(target);
  mkdirSync(target);
}
