import { Command } from 'commander';
import { standalone } from '../../core';
import { formatBytes, plural } from '../../core/model/text';
import { printText } from '../output';
import type { RunOptions } from '../with-run';

export function clearCacheCommand(): Command {
  return new Command('clear-cache')
    .description('remove the index and the expanded archives of every run that is not open')
    .option('--cache-dir <dir>', 'where they are kept')
    .action(async (options: RunOptions) => {
      const { runs, bytes, cacheDir } = await standalone.clearCache(options);
      printText(`Removed ${plural(runs, 'run')} (${formatBytes(bytes)}) from ${cacheDir}.`);
    });
}
