import { InputError } from '../../model/errors';
import { chainOfCauses, type Finding } from '../../model/findings';
import { during } from '../../model/query-text';
import type { Triage } from '../../model/run';
import type { TestResult } from '../../model/tests';
import { isoTime, outlineCause, outlineDoubts, outlineFinding, outlineTest } from './outlines';
import { defineTool, listed, runArgument, sourceArgument, text, type Answer } from './tool';

const FAILURE_LENGTH = 2500;
const DETAILS = 5;

export const explainTestTool = defineTool({
  title: 'Why did this test fail?',
  description:
    'Explains one test or CI step of a run: its failure text, the chain of causes down to the root with ' +
    'evidence, the test that brought them about, and the source lines to change.',
  arguments: {
    run: runArgument,
    test: text("The test's id from triage, its name, or a part of its name."),
    source: sourceArgument,
  },
  async answer({ run, test, source }, context) {
    const { triage, disguise } = await context.open(run, await context.workspace(source));
    const found = findTests(triage.tests, disguise.readings(test));
    if (found.length === 0) {
      throw new InputError(`No test of the run has the id "${test}", or that in its name.`);
    }
    if (found.length === 1) return { ...explain(found[0]!, triage), disguise };
    const matches = found.map(({ id, name, status }) => ({ test: id, name, status }));
    const hint = 'Several tests match. Call explain_test again with the id of one.';
    return { head: {}, entries: listed('matches', matches), hint, disguise };
  },
});

/** The closest kind of match wins, and among its tests those that did not pass. */
function findTests(tests: readonly TestResult[], readings: string[]): TestResult[] {
  const parts = readings.map((reading) => reading.toLowerCase());
  const ways: ((test: TestResult) => boolean)[] = [
    ({ id }) => readings.includes(id),
    ({ name }) => readings.includes(name),
    ({ name }) => parts.some((part) => name.toLowerCase().includes(part)),
  ];
  const found = ways.map((way) => tests.filter(way)).find(({ length }) => length > 0) ?? [];
  const troubled = found.filter(({ status }) => status === 'failed' || status === 'flaky');
  return troubled.length > 0 ? troubled : found;
}

function explain(test: TestResult, { findings, tests }: Triage): Answer {
  const { status, start, end, failure, file, line } = test;
  const byId = new Map(findings.map((finding) => [finding.id, finding]));
  const causes = test.causes.filter(({ confidence }) => confidence !== 'low');
  const chain = chainOfCauses(
    causes.flatMap(({ finding }) => byId.get(finding) ?? []),
    findings,
  );
  const meanwhile = test.causes.flatMap(({ confidence, finding }) =>
    confidence === 'low' ? (byId.get(finding) ?? []) : [],
  );
  const tookPart = findings.filter(({ involves }) => involves.includes(test.id));
  const brief = ({ id, title }: Finding): object => ({ finding: id, title });
  const period = start !== null && end !== null && during({ from: start, to: end });
  return {
    head: {
      ...outlineTest(test),
      status,
      from: isoTime(start),
      to: isoTime(end),
      report: { quoted: cutMiddle(failure), file, line },
      followsFrom: test.followsFrom,
    },
    entries: [
      ...listed(
        'causes',
        causes.map((cause) => outlineCause(cause, tests)),
      ),
      ...listed(
        'findings',
        chain.map((each) => ({ ...outlineFinding(each, DETAILS), ...outlineDoubts(each) })),
      ),
      ...listed('tookPartIn', tookPart.map(brief)),
      ...listed('meanwhile', meanwhile.map(brief)),
      ...listed(
        'queries',
        period
          ? [
              {
                label: 'Warnings and errors while it ran',
                query: `(level:warning OR level:error OR level:fatal) ${period}`,
              },
            ]
          : [],
      ),
    ],
    hint: hintFor(test, causes.length > 0),
  };
}

function hintFor({ status, followsFrom }: TestResult, hasCause: boolean): string | undefined {
  if (followsFrom !== undefined) return 'It only passes on the failure of the test in followsFrom.';
  if (hasCause)
    return 'object gives the history of a subject; evidence shows the lines around a citation.';
  return status === 'failed' || status === 'flaky'
    ? 'The run shows no cause beyond the reason. What happened meanwhile is linked by time alone.'
    : undefined;
}

/** A failure is stated at the start of its text, or at the end. */
function cutMiddle(failure: string | null): string | undefined {
  if (failure === null || failure.length <= FAILURE_LENGTH) return failure ?? undefined;
  const head = failure.slice(0, FAILURE_LENGTH / 2).replace(/(?<=\s)\S{1,300}$/, '');
  const tail = failure.slice(-FAILURE_LENGTH / 2).replace(/^\S{1,300}/, '');
  return `${head}\n…\n${tail}`;
}
