import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import type { Severity } from '../../core/model/findings';
import { mapText } from '../../core/model/map-text';
import type { SourcePlace } from '../../core/model/places';
import type { Run, Triage } from '../../core/model/run';
import { maskSecrets } from '../../core/model/secrets';
import { AS_IT_IS } from '../../core/report/anonymize';
import { triageJson } from '../../core/report/json';
import { triageMarkdown } from '../../core/report/markdown';
import { triageSarif } from '../../core/report/sarif';
import { anonymizerFor } from '../../core/report/share';
import { triageText } from '../../core/report/text';
import {
  applyFailOn,
  failOnOption,
  formatOption,
  inert,
  printJson,
  printText,
  toSlashes,
} from '../output';
import { warnOfProblems } from '../problems';
import { terminalStyle } from '../terminal';
import { withRun } from '../with-run';
import { reportCommand, requestOf, type ReportOptions } from '../workspace';

interface TriageOptions extends ReportOptions {
  format: 'text' | 'json' | 'markdown' | 'sarif';
  failOn?: Severity;
  all?: boolean;
}

export function triageCommand(): Command {
  return reportCommand('triage')
    .description('say what failed in a run, why, and which lines prove it')
    .argument('<run>', 'a folder, an archive or one file')
    .addOption(formatOption('text', 'json', 'markdown', 'sarif'))
    .addOption(failOnOption())
    .option('--all', 'as text, show every finding in full')
    .action(async (runPath: string, options: TriageOptions) => {
      const request = requestOf(options);
      await withRun(runPath, options, async (run) => {
        const triage = await run.triage(request);
        warnOfProblems(triage);
        applyFailOn(
          options.failOn,
          triage.findings.map((finding) => finding.severity),
        );
        await print(run, triage, options);
      });
    });
}

async function print(run: Run, triage: Triage, options: TriageOptions): Promise<void> {
  const { format, all, source = '.' } = options;
  if (format === 'text') {
    process.stdout.write(
      triageText(mapText(triage, inert), { ...terminalStyle(), all, sourceLine }),
    );
  } else if (format === 'json') {
    const problems = triage.problems.map((problem) => ({
      ...problem,
      file: problem.file && toSlashes(path.relative(source, problem.file)),
    }));
    printJson(triageJson({ ...triage, problems }));
  } else {
    const anonymize = options.anonymize ? await anonymizerFor(run, triage) : AS_IT_IS;
    if (format === 'sarif') printJson(triageSarif(triage, anonymize));
    else printText(triageMarkdown(triage, anonymize));
  }
}

function sourceLine({ root, file, line }: SourcePlace): string | undefined {
  try {
    const text = readFileSync(path.join(root, file), 'utf8').split(/\r?\n/)[line - 1];
    return text && inert(maskSecrets(text));
  } catch {
    // The place is printed all the same.
    return undefined;
  }
}
