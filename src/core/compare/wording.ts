import { groupBy } from '../model/collections';
import type { Severity } from '../model/findings';
import type { Position } from '../model/records';
import { isFailure } from '../model/tests';
import { formatCount, formatSeconds, plural, shorten } from '../model/text';
import { formatClock, toIso } from '../model/time';
import type { FailureGroup } from './groups';
import type { Novelty } from './novelty';
import type { Difference, TestChange } from './passing';

/** A difference as every surface lists it. */
export interface DifferenceSection {
  kind: Exclude<keyof Difference, 'caveats'> | 'failures';
  title: string;
  rows: DifferenceRow[];
}

export interface DifferenceRow {
  text: string;
  note: string;
  severity: Severity;
  at?: Position;
  findingId?: string;
  /** The records behind a row that has no one line. */
  query?: string;
}

export const NO_DIFFERENCE = 'Nothing is new: the passing run has all that this run complains of.';

/** The sections that hold anything: newly failed tests, new findings, new errors, then the rest. */
export function listSections({
  tests,
  findings,
  messages,
  events,
  latency,
}: Difference): DifferenceSection[] {
  const failures = tests.filter(({ test }) => isFailure(test));
  const sections: DifferenceSection[] = [
    {
      kind: 'failures',
      title: 'Newly failed',
      rows: Array.from(groupBy(failures, ({ test }) => test.group ?? test.id).values(), failureRow),
    },
    {
      kind: 'findings',
      title: 'New findings',
      rows: findings.map(({ id, title, severity, rule, evidence }) => ({
        ...{ text: title, note: rule, severity },
        ...{ at: evidence[0], findingId: id },
      })),
    },
    { kind: 'messages', title: 'New error messages', rows: messages.map(noveltyRow) },
    { kind: 'events', title: 'New warning events', rows: events.map(noveltyRow) },
    {
      kind: 'tests',
      title: 'Other tests that changed',
      rows: tests
        .filter(({ test }) => !isFailure(test))
        .map(({ test, before }) => ({
          text: test.name,
          note: `${before ?? 'absent'} → ${test.status}`,
          severity: test.status === 'failed' || test.status === 'flaky' ? 'warning' : 'info',
          at: test.reason ?? test,
        })),
    },
    {
      kind: 'latency',
      title: 'API calls that moved',
      rows: latency.map(({ call, beforeSec, perc99Sec, thresholdSec, query }) => ({
        text: call,
        query,
        note: `p99 ${formatSeconds(beforeSec)} → ${formatSeconds(perc99Sec)}`,
        severity:
          perc99Sec > (thresholdSec ?? Infinity)
            ? 'error'
            : perc99Sec > beforeSec
              ? 'warning'
              : 'info',
      })),
    },
  ];
  return sections.filter(({ rows }) => rows.length > 0);
}

/** Tests that failed for one reason. */
function failureRow(alike: TestChange[]): DifferenceRow {
  const { test } = alike[0]!;
  const others = alike.length > 1 ? ` and ${plural(alike.length - 1, 'other')}` : '';
  return {
    text: test.reason?.text ?? test.name,
    note: `${shorten(test.name, 150)}${others}`,
    severity: 'error',
    at: test.reason ?? test,
  };
}

function noveltyRow({ first, count, level, familiar }: Novelty): DifferenceRow {
  const when =
    first.time === null ? '' : ` ${count > 1 ? 'from' : 'at'} ${formatClock(first.time)}`;
  const times = count > 1 ? `${formatCount(count)} times` : 'once';
  return {
    text: first.message,
    note: `${times}${when}${familiar ? '; the passing run says this of other names' : ''}`,
    severity: familiar ? 'info' : level === 'error' || level === 'fatal' ? 'error' : 'warning',
    at: first,
  };
}

/** `2026-03-02 to 2026-03-11`, or the one day. */
export function describeSeen({ firstSeen, lastSeen }: FailureGroup): string {
  const days = new Set([firstSeen, lastSeen].map((time) => toIso(time)?.slice(0, 10) ?? 'undated'));
  return [...days].join(' to ');
}

export function describeGroups(groups: readonly FailureGroup[], runs: number): string {
  const failures = groups.length > 0 ? plural(groups.length, 'distinct failure') : 'No failure';
  return `${failures} in ${plural(runs, 'run')}`;
}
