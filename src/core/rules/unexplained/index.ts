import { UNEXPLAINED_RULE, type FindingDraft, type Section } from '../../model/findings';
import { during } from '../../model/query-text';
import type { TimeRange } from '../../model/records';
import { templateOf } from '../../model/template';
import type { TestResult } from '../../model/tests';
import { formatCount, plural, shorten } from '../../model/text';
import { formatClock } from '../../model/time';
import { cite, type Rule } from '../unported';
import { groupFailures, headlineOf, unexplainedTests } from './failures';
import { ErrorBaseline, type Errors } from './unusual-errors';

const MAX_ERRORS = 8;
const MAX_LISTED_TESTS = 100;
const MAX_FAILURE_LENGTH = 4000;

const unexplainedFailure: Rule = {
  name: UNEXPLAINED_RULE,
  description: 'Failed tests that no other rule explains, with the unusual errors of their time.',
  async run({ store, tests, findings }) {
    let baseline: ErrorBaseline | undefined;
    const drafts: FindingDraft[] = [];
    for (const group of groupFailures(unexplainedTests(tests, findings))) {
      const test = group[0]!;
      const range =
        test.start === null || test.end === null ? null : { from: test.start, to: test.end };
      const errors = range && (await (baseline ??= await ErrorBaseline.of(store)).during(range));
      const unusual = errors?.unusual.filter(({ first }) => !test.failure?.includes(first.message));
      drafts.push(draftOf(group, range, errors && { ...errors, unusual: unusual ?? [] }));
    }
    return drafts;
  },
};

export const unexplainedRules: Rule[] = [unexplainedFailure];

/** The range and the errors are those of the group's first test. */
function draftOf(
  group: TestResult[],
  range: TimeRange | null,
  errors: Errors | null,
): FindingDraft {
  const test = group[0]!;
  const headline = headlineOf(test);
  const template = templateOf(headline);
  const isAlike = group.every((other) => templateOf(headlineOf(other)) === template);
  const unusual = errors?.unusual.slice(0, MAX_ERRORS) ?? [];
  const count = formatCount(group.length);
  const many = isAlike
    ? `${count} tests failed ${headline ? `alike: ${headline}` : 'with no failure text'}`
    : `${count} more tests failed`;
  const what =
    group.length > 1
      ? `these ${count} failures`
      : `this ${test.informing ? 'informing ' : ''}${test.kind}’s failure`;
  return {
    severity: test.informing ? 'warning' : 'error',
    title: `Unexplained: ${shorten(group.length > 1 ? many : test.name, 80)}`,
    summary: `No rule explains ${what}${headline && isAlike ? `: ${shorten(headline, 240)}` : '.'}`,
    identity: group.length > 1 ? [isAlike ? template : ''] : [templateOf(test.name), template],
    facts: {
      test: test.name,
      tests: group.length,
      informing: test.informing,
      failure: test.failure?.slice(0, MAX_FAILURE_LENGTH) ?? null,
      unusualErrors: errors?.unusual.length ?? null,
    },
    evidence: [
      {
        file: test.file,
        line: test.line,
        time: test.end,
        label: `${shorten(test.name, 80)} fails`,
        excerpt: shorten(headline, 300) || undefined,
      },
      ...unusual.map(({ first, count: times }) =>
        cite(
          first,
          `Logged ${times === 1 ? 'once' : plural(times, 'time')} while it ran, and rarely or never otherwise`,
        ),
      ),
    ],
    confidence: {
      level: 'low',
      reason: 'No cause is claimed. The errors only share the test’s time.',
    },
    range,
    nextSteps: [
      'Read the failure text, and the line of the test that it cites.',
      ...(unusual.length > 0 ? ['Go through the unusual errors, earliest first.'] : []),
      'Once you know the cause, save it as a signature so that the next run names it.',
    ],
    unknowns: unknownsOf(test, errors),
    explains: group.map(({ id }) => id),
    hints: group.slice(0, MAX_LISTED_TESTS).map((each) => ({
      kind: 'test',
      testId: each.id,
      role: 'failing',
      message: `Failed, unexplained: ${shorten(headlineOf(each), 200) || 'no failure text'}`,
    })),
    sections: group.length > 1 ? [testTable(group)] : [],
    queries: range
      ? [{ label: 'Errors while it ran', query: `(level:error OR level:fatal) ${during(range)}` }]
      : [],
  };
}

function unknownsOf({ timesEstimated }: TestResult, errors: Errors | null): string[] {
  if (!errors)
    return [
      'When it ran, and so what was logged meanwhile. A console log with timestamps would show it.',
    ];
  return [
    ...(timesEstimated ? ['Exactly when it ran: its times are estimated from durations.'] : []),
    ...(errors.sampled ? ['The run holds too many errors to read, so a sample was compared.'] : []),
  ];
}

function testTable(group: TestResult[]): Section {
  const more = group.length - MAX_LISTED_TESTS;
  return {
    title: 'Tests',
    columns: ['Test', 'Ended', 'Failure'],
    rows: group.slice(0, MAX_LISTED_TESTS).map((test) => ({
      cells: [
        shorten(test.name, 160),
        test.end === null ? '' : formatClock(test.end),
        shorten(headlineOf(test), 160),
      ],
      at: { file: test.file, line: test.line },
    })),
    note: more > 0 ? `And ${formatCount(more)} more.` : undefined,
  };
}
