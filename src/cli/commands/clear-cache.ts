import { Command } from 'commander';
import { clearCache, defaultCacheDir } from '../../core';
import { formatBytes, plural } from '../../core/model/text';
import { printText } from '../output';
import type { RunOptions } from '../with-run';

export function clearCacheCommand(): Command {
  return new Command('clear-cache')
    .description('remove the index and the expanded archives of every run that is not open')
    .option('--cache-dir <dir>', 'where they are kept')
    .action(async ({ cacheDir = defaultCacheDir() }: RunOptions) => {
      const { runs, bytes } = await clearCache(cacheDir);
      printText(`Removed ${plural(runs, 'run')} (${formatBytes(bytes)}) from ${cacheDir}.`);
    });
}
