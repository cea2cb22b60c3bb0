import { cite } from '../../model/cite';
import { groupBy } from '../../model/collections';
import {
  UNEXPLAINED_RULE,
  type Finding,
  type FindingDraft,
  type Section,
} from '../../model/findings';
import { during } from '../../model/query-text';
import { messageTemplate } from '../../model/template';
import { formatCount, plural, shorten } from '../../model/text';
import { formatClock } from '../../model/time';
import type { Store } from '../../store/store';
import type { FailedTest } from '../../tests/failure/failed-test';
import type { Footprints } from '../../tests/footprint';
import type { RunTest } from '../../tests/run-test';
import { completeFinding } from '../finding';
import { Clues } from './clues';
import type { Errors } from './unusual-errors';

/** Failures of further reasons share one finding. */
const MAX_GROUPS = 25;
const MAX_CLUES = 8;
const MAX_LISTED_TESTS = 100;
const MAX_FAILURE_LENGTH = 4000;

/** One finding for each reason for which tests failed with no cause on record. */
export async function reportUnexplained(
  open: readonly FailedTest[],
  tests: readonly RunTest[],
  store: Store,
  footprints: Footprints,
): Promise<Finding[]> {
  const byReason = groupBy(open, ({ test }) => `${test.informing} ${test.group ?? test.id}`);
  const groups = [...byReason.values()].sort((a, b) => b.length - a.length);
  const rest = groupBy(groups.slice(MAX_GROUPS).flat(), ({ test }) => test.informing);
  const clues = new Clues(tests, store, footprints);
  const findings: Finding[] = [];
  for (const group of [...groups.slice(0, MAX_GROUPS), ...rest.values()]) {
    const draft = describe(group, await clues.find(group[0]!.test));
    findings.push(
      completeFinding(draft, UNEXPLAINED_RULE, `${UNEXPLAINED_RULE}-${findings.length + 1}`),
    );
  }
  return findings;
}

/** The range and the clues are those of the group's first test. */
function describe(failures: FailedTest[], errors: Errors | null): FindingDraft {
  const group = failures.map(({ test }) => test);
  const test = group[0]!;
  const { reason, start, end, classification } = test;
  const isAlike = group.every((other) => other.group === test.group);
  const said = isAlike ? reason?.text : undefined;
  const who =
    group.length > 1
      ? `${plural(group.length, isAlike ? test.kind : `more ${test.kind}`)}`
      : shorten(test.name, 120);
  const range = start === null || end === null ? null : { from: start, to: end };
  const unusual = errors?.unusual.slice(0, MAX_CLUES) ?? [];
  const isItsOwn = isSelfExplanatory(failures[0]!);
  return {
    severity: test.informing ? 'warning' : 'error',
    title: said ? shorten(said, 160) : `${who} failed${isAlike ? ' with no message' : ''}`,
    summary: `${who} failed${said ? `: ${said}` : isAlike ? ', and the run does not say why.' : ', for as many reasons.'}`,
    identity: [isAlike ? (test.group ?? messageTemplate(test.name)) : ''],
    facts: {
      test: test.name,
      tests: group.length,
      informing: test.informing,
      failure: test.failure?.slice(0, MAX_FAILURE_LENGTH) ?? null,
      unusualErrors: errors?.unusual.length ?? null,
    },
    evidence: [
      cite(
        { ...(reason ?? test), time: test.parsed?.time ?? end, message: reason?.text },
        `${shorten(test.name, 80)} fails`,
      ),
      ...unusual.map(({ first, count }) =>
        cite(
          first,
          `Logged ${count === 1 ? 'once' : plural(count, 'time')} while it ran, and rarely or never otherwise`,
        ),
      ),
    ],
    confidence: isItsOwn
      ? {
          level: 'high',
          reason: 'The failure says what is wrong, and points at nothing in the cluster.',
        }
      : {
          level: 'low',
          reason: 'No cause is claimed: the run shows no fault behind this failure.',
        },
    range,
    nextSteps: [
      classification?.advice ?? 'Read the failure, and the line of the source that it cites.',
      ...(unusual.length > 0 ? ['Go through the unusual errors, earliest first.'] : []),
      ...(isItsOwn
        ? []
        : ['Once you know the cause, save it as a signature so that the next run names it.']),
    ],
    unknowns: isItsOwn ? [] : listUnknowns(test, errors),
    explains: group.map(({ id }) => id),
    hints: group.slice(0, MAX_LISTED_TESTS).map((each) => ({
      kind: 'test',
      testId: each.id,
      role: 'failing',
      message: `Failed: ${shorten(each.reason?.text ?? 'it gave no message', 200)}`,
    })),
    sections: group.length > 1 ? [testTable(group)] : [],
    queries: range
      ? [{ label: 'Errors while it ran', query: `(level:error OR level:fatal) ${during(range)}` }]
      : [],
  };
}

function isSelfExplanatory({ test, foundUnwell }: FailedTest): boolean {
  const kind = test.parsed?.kind ?? 'other';
  return kind !== 'other' && kind !== 'api-error' && !foundUnwell;
}

function listUnknowns({ start, timesEstimated }: RunTest, errors: Errors | null): string[] {
  if (start === null) {
    return [
      'When it ran, and so what was logged meanwhile. A console log with timestamps would show it.',
    ];
  }
  return [
    ...(timesEstimated ? ['Exactly when it ran: its times are estimated from durations.'] : []),
    ...(errors?.sampled
      ? ['The run holds too many errors to read, so some of them were compared.']
      : []),
  ];
}

function testTable(group: RunTest[]): Section {
  const more = group.length - MAX_LISTED_TESTS;
  return {
    title: 'Tests',
    columns: ['Test', 'Ended', 'Reason'],
    rows: group.slice(0, MAX_LISTED_TESTS).map((test) => ({
      cells: [
        shorten(test.name, 160),
        test.end === null ? '' : formatClock(test.end),
        shorten(test.reason?.text ?? '', 160),
      ],
      at: { file: (test.reason ?? test).file, line: (test.reason ?? test).line },
    })),
    note: more > 0 ? `And ${formatCount(more)} more.` : undefined,
  };
}
