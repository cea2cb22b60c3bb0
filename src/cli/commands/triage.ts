import type { Command } from 'commander';
import { formatOption, printJson } from '../output';
import { runCommand, withRun, type RunOptions } from '../with-run';

export function triageCommand(): Command {
  return runCommand('triage')
    .argument('<run>', 'a folder, an archive or one file')
    .option('--source <dir>', 'the source tree in which to find tests and units')
    .addOption(formatOption('text', 'json'))
    .action(async (runPath: string, options: RunOptions & { source?: string }) => {
      const sourceRoots = options.source ? [options.source] : [];
      const triage = await withRun(runPath, options, (run) => run.triage({ sourceRoots }));
      printJson({ version: 1, ...triage });
    });
}
