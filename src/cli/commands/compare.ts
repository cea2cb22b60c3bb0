import path from 'node:path';
import type { Command } from 'commander';
import { findRuns } from '../../core/compare/find-runs';
import { groupFailures } from '../../core/compare/groups';
import { compareWithPassing, comparedRun, type ComparedRun } from '../../core/compare/passing';
import { distinctNames } from '../../core/compare/run-names';
import { InputError, messageOf } from '../../core/model/errors';
import { mapText } from '../../core/model/map-text';
import type { Triage } from '../../core/model/run';
import { AS_IT_IS, anonymizer } from '../../core/report/anonymize';
import {
  comparisonJson,
  comparisonMarkdown,
  comparisonText,
  type Comparison,
  type ComparisonRun,
} from '../../core/report/comparison';
import { namesIn, type Names } from '../../core/report/names';
import { formatOption, inert, printJson, printText, warn } from '../output';
import { warnOfProblems } from '../problems';
import { terminalStyle } from '../terminal';
import { withRun } from '../with-run';
import { reportCommand, requestOf, type ReportOptions } from '../workspace';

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
      const { comparison, names } = await compare(await runPaths(given, options), options);
      if (options.format === 'json') printJson(comparisonJson(comparison));
      else if (options.format === 'markdown') {
        printText(comparisonMarkdown(comparison, options.anonymize ? anonymizer(names) : AS_IT_IS));
      } else process.stdout.write(comparisonText(mapText(comparison, inert), terminalStyle()));
    });
}

async function runPaths(given: string[], { passing }: CompareOptions): Promise<string[]> {
  if (given.length > 1 || passing !== undefined) return given;
  const found = await findRuns(given[0]!);
  if (found.length > 1) return found;
  throw new InputError(`${given[0]} is not a folder of runs. Name a second run, or --passing RUN`);
}

/** Opens one run at a time, so that many take the memory of one. */
async function compare(
  paths: string[],
  options: CompareOptions,
): Promise<{ comparison: Comparison; names: Names }> {
  const request = requestOf(options);
  const given = options.passing === undefined ? paths : [...paths, options.passing];
  const runs = distinctNames(given.map((each) => path.resolve(each))).map(
    (name, index): ComparisonRun => ({
      path: given[index]!,
      name,
      job: null,
      error: null,
      difference: null,
    }),
  );
  const passingRun = options.passing === undefined ? null : runs.pop()!;
  const passing: ComparedRun | null =
    passingRun &&
    (await withRun(passingRun.path, options, async (run) =>
      comparedRun(run, await run.triage(request)),
    ));

  const triages: (Triage | null)[] = [];
  const names: Names[] = [];
  for (const entry of runs) {
    const triage = await withRun(entry.path, options, async (run) => {
      const triage = await run.triage(request);
      warnOfProblems(triage, entry.name);
      entry.difference = passing && compareWithPassing(await comparedRun(run, triage), passing);
      if (options.format === 'markdown') names.push(await namesIn(run, triage, entry.difference));
      return { ...triage, tests: [], files: [] };
    }).catch((error: unknown) => {
      entry.error = messageOf(error);
      return null;
    });
    entry.job = triage?.job ?? null;
    triages.push(triage);
  }
  const errors = runs.flatMap(({ error }) => error ?? []);
  if (errors.length === runs.length) throw new InputError(errors[0]);
  errors.forEach((error) => warn(error));
  return {
    comparison: {
      runs,
      groups: groupFailures(triages),
      passing: passingRun && passing && { ...passingRun, job: passing.triage.job },
    },
    names: {
      hosts: names.flatMap(({ hosts }) => hosts),
      users: names.flatMap(({ users }) => users),
    },
  };
}
