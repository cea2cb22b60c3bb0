import path from 'node:path';
import * as z from 'zod/mini';
import { findRuns } from '../compare/find-runs';
import { distinctFailures, groupFailures } from '../compare/groups';
import { compareWithPassing } from '../compare/passing';
import { distinctNames } from '../compare/run-names';
import { InputError, errorMessage } from '../model/errors';
import type { RunRequests, Triage } from '../model/run';
import { guard } from '../model/secrets';
import { anonymizer, AS_IT_IS } from '../report/anonymize';
import { type Comparison, comparisonMarkdown, type ComparisonRun } from '../report/comparison';
import { namesIn, type Names } from '../report/names';
import { optionalText, workspace } from './schemas';
import { answerFrom, type Requests, row } from './table';

/** Each surface opens runs in its own way: with a progress line, or keeping them for the next call. */
export interface RunOpener {
  withRun<Result>(runPath: string, work: (run: RunRequests) => Promise<Result>): Promise<Result>;
  onTriage?(triage: Triage, runName: string): void;
}

const compared = z.object({
  /** Two or more runs, or one folder of runs; with `passing`, one is enough. */
  runs: z.array(z.string()).check(z.minLength(1)),
  passing: optionalText,
  workspace: z.object(workspace),
});
type ComparisonRequest = z.infer<typeof compared>;

const REQUESTS = {
  compare: row(
    compared,
    async (request, opener: RunOpener) => (await compareRuns(request, opener, false)).comparison,
  ),

  markdown: row(
    z.extend(compared, { anonymize: z.boolean() }),
    async (request, opener: RunOpener) => {
      const { comparison, names } = await compareRuns(request, opener, request.anonymize);
      const anonymize = request.anonymize ? anonymizer(names) : AS_IT_IS;
      return { comparison, text: guard(comparisonMarkdown(comparison, anonymize)) };
    },
  ),
};

/** All that can be asked of several runs. */
export function comparisons(opener: RunOpener): Requests<typeof REQUESTS> {
  return answerFrom(REQUESTS, opener);
}

/** Opens one run at a time, so that many take the memory of one. */
async function compareRuns(
  request: ComparisonRequest,
  { withRun, onTriage }: RunOpener,
  withNames: boolean,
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
    (await withRun(passingRun.path, async (run) => ({
      triage: await run.triage(request.workspace),
      digest: await run.digest({}),
    })));

  const triages: (Triage | null)[] = [];
  const names: Names[] = [];
  for (const entry of runs) {
    const triage = await withRun(entry.path, async (run) => {
      const triage = await run.triage(request.workspace);
      onTriage?.(triage, entry.name);
      entry.difference =
        passing && compareWithPassing({ triage, digest: await run.digest({}) }, passing);
      if (withNames) names.push(await namesIn(run, triage, entry.difference));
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
