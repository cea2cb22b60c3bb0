import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../../core/model/errors';
import type { Severity } from '../../core/model/findings';
import { mapText } from '../../core/model/map-text';
import type { SourcePlace } from '../../core/model/places';
import type { Triage, TriageRequest } from '../../core/model/run';
import { maskSecrets } from '../../core/model/secrets';
import { triageJson } from '../../core/report/json';
import { triageText } from '../../core/report/text';
import { applyFailOn, failOnOption, formatOption, inert, printJson } from '../output';
import { warnOfProblems } from '../problems';
import { terminalStyle } from '../terminal';
import { runCommand, withRun, type RunOptions } from '../with-run';

interface TriageOptions extends RunOptions {
  source?: string;
  signatures?: string;
  format: 'text' | 'json';
  failOn?: Severity;
  all?: boolean;
}

export function triageCommand(): Command {
  return runCommand('triage')
    .description('say what failed in a run, why, and which lines prove it')
    .argument('<run>', 'a folder, an archive or one file')
    .option('--source <dir>', 'the source tree in which to find tests and units')
    .option('--signatures <file>', 'known failures (default: .inquest/signatures.yaml in --source)')
    .addOption(formatOption('text', 'json'))
    .addOption(failOnOption())
    .option('--all', 'as text, show every finding in full')
    .action(async (runPath: string, options: TriageOptions) => {
      const request = requestOf(options);
      await withRun(runPath, options, async (run) => {
        const triage = await run.triage(request);
        warnOfProblems(triage);
        if (options.format === 'json') printJson(triageJson(triage));
        else printTriage(triage, options);
        applyFailOn(
          options.failOn,
          triage.findings.map((finding) => finding.severity),
        );
      });
    });
}

function requestOf({ source, signatures }: TriageOptions): TriageRequest {
  if (source !== undefined && !statSync(source, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`--source ${source}: no such folder`);
  }
  if (signatures !== undefined && !existsSync(signatures)) {
    throw new InputError(`--signatures ${signatures}: no such file`);
  }
  const sourceRoots = source === undefined ? [] : [source];
  const usual = sourceRoots.map((root) => path.join(root, '.inquest', 'signatures.yaml'));
  return { sourceRoots, signatureFiles: signatures ? [signatures] : usual.filter(existsSync) };
}

function printTriage(triage: Triage, { all }: TriageOptions): void {
  process.stdout.write(triageText(mapText(triage, inert), { ...terminalStyle(), all, sourceLine }));
}

function sourceLine({ root, file, line }: SourcePlace): string | undefined {
  try {
    const text = readFileSync(path.join(root, file), 'utf8').split(/\r?\n/)[line - 1];
    return text && inert(maskSecrets(text));
  } catch {
    return undefined;
  }
}
