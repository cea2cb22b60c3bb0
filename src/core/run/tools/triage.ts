import * as z from 'zod/mini';
import { groupBy } from '../../model/collections';
import { InputError } from '../../model/errors';
import { UNEXPLAINED_RULE, type Finding } from '../../model/findings';
import type { Triage } from '../../model/run';
import { isFailure, type Cause, type TestResult } from '../../model/tests';
import {
  isoTime,
  outlineCause,
  outlineDoubts,
  outlineEvidence,
  outlineFinding,
  outlineTest,
  outlineTitle,
  overviewEntries,
  unlessEmpty,
} from './outlines';
import { defineTool, listed, runArgument, sourceArgument, text, type Answer } from './tool';

/** So many come before the findings, which must not be pushed off the first page. */
const FIRST_FAILURES = 8;
const FEW = 3;

export const triageTool = defineTool({
  title: 'Why did this CI run fail?',
  description:
    'Start here. Explains a failed Kubernetes, OpenShift or AKS CI job from its artifacts: the outcome, ' +
    'each failed test with its reason, cause and culprit, and the faults found, citing file and line. ' +
    'Far quicker than unpacking or searching the artifacts.',
  arguments: {
    run: runArgument,
    finding: z.optional(text("A finding's id, to get all its evidence, tables and queries.")),
    source: sourceArgument,
  },
  async answer({ run, finding, source }, context) {
    const { triage, disguise } = await context.open(run, await context.workspace(source));
    return { ...(finding === undefined ? overview(triage) : inFull(finding, triage)), disguise };
  },
});

function overview(triage: Triage): Answer {
  const { verdict, job, tests, findings } = triage;
  const failures = groupFailures(tests.filter(isFailure), triage);
  const tolerated = tests.filter(
    (test) => test.status === 'flaky' || (test.status === 'failed' && test.informing),
  );
  // One that only restates a test's failure would tell it twice.
  const faults = findings.filter(
    ({ rule, explains }) => rule !== UNEXPLAINED_RULE || explains.length === 0,
  );
  const isMain = ({ severity, explains }: Finding): boolean =>
    severity === 'error' || explains.length > 0;
  const main = faults.filter(isMain);
  const others = faults.filter((finding) => !isMain(finding));
  const problems = [...triage.problems, ...triage.files.flatMap((file) => file.problems)];
  const byStatus = [...groupBy(tests, ({ status }) => status)];
  return {
    head: {
      outcome: verdict.outcome,
      grounds: verdict.grounds,
      job: job.name ?? undefined,
      from: isoTime(triage.range?.from),
      to: isoTime(triage.range?.to),
      tests: Object.fromEntries(byStatus.map(([status, { length }]) => [status, length])),
      records: triage.records,
      downloadAgain: unlessEmpty(verdict.cutFiles.slice(0, FEW)),
    },
    entries: [
      ...listed('failures', failures.slice(0, FIRST_FAILURES)),
      ...listed(
        'findings',
        main.map((finding) => outlineFinding(finding, 2)),
      ),
      ...listed('failures', failures.slice(FIRST_FAILURES)),
      ...listed('flakyOrAllowedToFail', groupFailures(tolerated, triage)),
      ...listed('otherFindings', others.map(headline)),
      ...overviewEntries(triage.overviews),
      ...listed('notRead', problems),
    ],
    hint:
      failures.length > 0
        ? 'A failure whose cause is null has none that the run shows: go by its reason, and do not blame ' +
          'otherFindings for it. explain_test tells more of one test; evidence shows the lines around a citation.'
        : 'triage with a finding gives that finding in full; query searches the records.',
  };
}

/** Tests that failed alike, and of one cause, are told once. */
function groupFailures(failed: readonly TestResult[], { tests }: Triage): object[] {
  const likeness = (test: TestResult): string =>
    JSON.stringify([test.group ?? test.id, bestCause(test)?.finding, bestCause(test)?.culpritTest]);
  return [...groupBy(failed, likeness).values()].map(([first, ...alike]) => {
    const cause = bestCause(first!);
    return {
      ...outlineTest(first!),
      cause: cause ? outlineCause(cause, tests) : null,
      alike: unlessEmpty(alike) && {
        count: alike.length,
        tests: alike.slice(0, FEW).map(({ id, name }) => ({ test: id, name })),
      },
    };
  });
}

function bestCause({ causes }: TestResult): Cause | undefined {
  return causes.find(({ confidence }) => confidence !== 'low');
}

function headline(finding: Finding): object {
  const {
    id,
    severity,
    evidence: [first],
  } = finding;
  return { finding: id, severity, ...outlineTitle(finding), file: first?.file, line: first?.line };
}

function inFull(id: string, { findings, tests }: Triage): Answer {
  const finding = findings.find((each) => each.id === id);
  if (!finding) throw new InputError(`The run has no finding "${id}". triage lists their ids.`);
  const explained = new Set(finding.explains);
  return {
    head: {
      ...outlineFinding({ ...finding, evidence: [] }, 10),
      from: isoTime(finding.range?.from),
      to: isoTime(finding.range?.to),
      confidenceGrounds: finding.confidence.reason,
      ...outlineDoubts(finding),
    },
    entries: [
      ...listed('evidence', finding.evidence.map(outlineEvidence)),
      ...listed('queries', finding.queries),
      ...listed(
        'explains',
        tests.flatMap(({ id, name }) => (explained.has(id) ? { test: id, name } : [])),
      ),
      ...finding.sections.flatMap(({ title, columns, rows }) =>
        listed(
          'tables',
          rows.map(({ cells, at }) => ({
            table: title,
            row: Object.fromEntries(columns.map((column, index) => [column, cells[index]])),
            file: at?.file,
            line: at?.line,
          })),
        ),
      ),
    ],
  };
}
