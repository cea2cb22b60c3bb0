import type { Command } from 'commander';
import { comparisonJson, comparisons, comparisonText } from '../../core';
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
    .action(async (runs: string[], options: CompareOptions) => {
      const { format, passing, anonymize } = options;
      const request = { runs, passing, workspace: await workspaceRequest(options) };
      const { compare, markdown } = comparisons({
        withRun: (runPath, work) => withRun(runPath, options, work),
        onTriage: warnOfProblems,
      });
      const shared = format === 'markdown' ? await markdown({ ...request, anonymize }) : null;
      const comparison = shared?.comparison ?? (await compare(request));
      for (const { error } of comparison.runs) if (error !== null) warn(error);
      if (shared) printText(shared.text);
      else if (format === 'json') printJson(comparisonJson(comparison));
      else process.stdout.write(comparisonText(comparison, terminalStyle()));
    });
}
