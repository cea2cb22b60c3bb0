import type { Command } from 'commander';
import {
  anonymizer,
  AS_IT_IS,
  compareRuns,
  comparisonJson,
  comparisonMarkdown,
  comparisonText,
} from '../../core';
import { guard } from '../../core/model/secrets';
import { formatOption, printJson, printText, warn } from '../output';
import { warnOfProblems } from '../problems';
import { terminalStyle } from '../terminal';
import { withRun } from '../with-run';
import { reportCommand, workspaceRequest, type ReportOptions } from '../workspace';

interface CompareOptions extends ReportOptions {
  format: 'text' | 'json' | 'markdown';
  passing?: string;
}

export function compareCommand(): Command {
  return reportCommand('compare')
    .description('group the failures of several runs, or show what a passing run lacks')
    .argument('<runs...>', 'two or more runs, or one folder of runs')
    .option('--passing <run>', 'show what each run has that this one lacks')
    .addOption(formatOption('text', 'json', 'markdown'))
    .action(async (given: string[], options: CompareOptions) => {
      const { comparison, names } = await compareRuns(
        {
          runs: given,
          passing: options.passing,
          workspace: workspaceRequest(options),
          withNames: options.format === 'markdown',
          onTriage: warnOfProblems,
        },
        (runPath, work) => withRun(runPath, options, work),
      );
      for (const { error } of comparison.runs) if (error !== null) warn(error);
      if (options.format === 'json') printJson(comparisonJson(comparison));
      else if (options.format === 'markdown') {
        printText(comparisonMarkdown(comparison, options.anonymize ? anonymizer(names) : AS_IT_IS));
      } else process.stdout.write(comparisonText(guard(comparison), terminalStyle()));
    });
}
