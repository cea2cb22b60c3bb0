import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import type { Severity } from '../../core/model/findings';
import { guard } from '../../core/model/secrets';
import type { SourcePlace } from '../../core/model/places';
import type { Run, Triage, TriageRequest } from '../../core/model/run';
import { triageJson, triageText } from '../../core';
import {
  applyFailOn,
  failOnOption,
  formatOption,
  printJson,
  printText,
  toSlashes,
} from '../output';
import { warnOfProblems } from '../problems';
import { terminalStyle } from '../terminal';
import { withRun } from '../with-run';
import { reportCommand, workspaceRequest, type ReportOptions } from '../workspace';

interface TriageOptions extends ReportOptions {
  format: 'text' | 'json' | 'markdown' | 'sarif';
  failOn?: Severity;
  all?: boolean;
}

export function triageCommand(): Command {
  return reportCommand('triage')
    .description('say what failed in a run, why, and which lines prove it')
    .argument('<run>', 'a folder, an archive or one file; - reads standard input')
    .addOption(formatOption('text', 'json', 'markdown', 'sarif'))
    .addOption(failOnOption())
    .option('--all', 'fold nothing in text, and leave nothing out of JSON')
    .action(async (runPath: string, options: TriageOptions) => {
      const request = await workspaceRequest(options);
      await withRun(runPath, options, async (run) => {
        const triage = await report(run, request, options);
        warnOfProblems(triage);
        applyFailOn(
          options.failOn,
          triage.findings.map((finding) => finding.severity),
        );
      });
    });
}

/** Prints the run's triage, and returns it. */
async function report(run: Run, request: TriageRequest, options: TriageOptions): Promise<Triage> {
  const { format, all, anonymize, source = '.' } = options;
  if (format === 'markdown') {
    const { triage, text } = await run.markdown({ ...request, anonymize });
    printText(text);
    return triage;
  }
  if (format === 'sarif') {
    const { triage, log } = await run.sarif({ ...request, anonymize });
    printJson(log);
    return triage;
  }
  const triage = await run.triage(request);
  if (format === 'text') {
    process.stdout.write(triageText(triage, { ...terminalStyle(), all, sourceLine }));
  } else {
    const problems = triage.problems.map((problem) => ({
      ...problem,
      file: problem.file && toSlashes(path.relative(source, problem.file)),
    }));
    printJson(triageJson({ ...triage, problems }, all));
  }
  return triage;
}

function sourceLine({ root, file, line }: SourcePlace): string | undefined {
  try {
    const text = readFileSync(path.join(root, file), 'utf8').split(/\r?\n/)[line - 1];
    return text && guard(text);
  } catch {
    // The place is printed all the same.
    return undefined;
  }
}
