import path from 'node:path';
import { findRuns } from '../compare/find-runs';
import { distinctFailures, groupFailures } from '../compare/groups';
import { comparedRun, compareWithPassing } from '../compare/passing';
import { distinctNames } from '../compare/run-names';
import { InputError, errorMessage } from '../model/errors';
import type { RunRequests, Triage, TriageRequest } from '../model/run';
import type { Comparison, ComparisonRun } from '../report/comparison';
import { namesIn, type Names } from '../report/names';

export interface ComparisonRequest {
  /** Two or more runs, or one folder of runs; with `passing`, one is enough. */
  runs: string[];
  passing?: string;
  workspace: TriageRequest;
  /** Gather the runs' host and user names, to replace them. */
  withNames: boolean;
  onTriage?(triage: Triage, runName: string): void;
}

export type WithRun = <Result>(
  runPath: string,
  work: (run: RunRequests) => Promise<Result>,
) => Promise<Result>;

/** Opens one run at a time, so that many take the memory of one. */
export async function compareRuns(
  request: ComparisonRequest,
  withRun: WithRun,
): Promise<{ comparison: Comparison; names: Names }> {
  const given = await runPaths(request);
  const runs = distinctNames(given.map((each) => path.resolve(each))).map(
    (name, index): ComparisonRun => ({
      path: given[index]!,
      name,
      job: null,
      verdict: null,
      error: null,
      difference: null,
    }),
  );
  const passingRun = request.passing === undefined ? null : runs.pop()!;
  const passing =
    passingRun &&
    (await withRun(passingRun.path, async (run) =>
      comparedRun(run, await run.triage(request.workspace)),
    ));

  const triages: (Triage | null)[] = [];
  const names: Names[] = [];
  for (const entry of runs) {
    const triage = await withRun(entry.path, async (run) => {
      const triage = await run.triage(request.workspace);
      request.onTriage?.(triage, entry.name);
      entry.difference = passing && compareWithPassing(await comparedRun(run, triage), passing);
      if (request.withNames) names.push(await namesIn(run, triage, entry.difference));
      return { ...triage, findings: distinctFailures(triage), tests: [], files: [] };
    }).catch((error: unknown) => {
      entry.error = errorMessage(error);
      return null;
    });
    entry.job = triage?.job ?? null;
    entry.verdict = triage?.verdict ?? null;
    triages.push(triage);
  }
  if (runs.every(({ error }) => error !== null)) throw new InputError(runs[0]!.error!);
  return {
    comparison: {
      runs,
      groups: groupFailures(triages),
      passing: passingRun &&
        passing && { ...passingRun, job: passing.triage.job, verdict: passing.triage.verdict },
    },
    names: {
      hosts: names.flatMap(({ hosts }) => hosts),
      users: names.flatMap(({ users }) => users),
    },
  };
}

/** The passing run comes last. */
async function runPaths({ runs, passing }: ComparisonRequest): Promise<string[]> {
  if (passing !== undefined) return [...runs, passing];
  const found = runs.length > 1 ? runs : await findRuns(runs[0]!);
  if (found.length > 1) return found;
  throw new InputError(`${runs[0]} is not a folder of runs. Name a second run, or --passing RUN`);
}
