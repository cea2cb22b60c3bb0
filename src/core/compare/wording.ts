import type { Severity } from '../model/findings';
import type { Position } from '../model/records';
import { formatCount, formatSeconds, plural } from '../model/text';
import { formatClock, toIso } from '../model/time';
import type { FailureGroup } from './groups';
import type { Novelty } from './novelty';
import type { Difference } from './passing';

/** A difference as every surface lists it. */
export interface DifferenceSection {
  kind: Exclude<keyof Difference, 'caveats'>;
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

/** The sections that hold anything. A known cause leads; without one, the new messages do. */
export function sectionsOf({
  tests,
  findings,
  messages,
  events,
  latency,
}: Difference): DifferenceSection[] {
  const sections: DifferenceSection[] = [
    { kind: 'messages', title: 'New error messages', rows: messages.map(noveltyRow) },
    {
      kind: 'findings',
      title: 'New findings',
      rows: findings.map(({ id, title, severity, rule, evidence }) => ({
        ...{ text: title, note: rule, severity },
        ...{ at: evidence[0], findingId: id },
      })),
    },
    {
      kind: 'tests',
      title: 'Tests that changed',
      rows: tests.map(({ test, before }) => ({
        text: test.name,
        note: `${before ?? 'absent'} → ${test.status}`,
        severity: test.status === 'failed' ? 'error' : test.status === 'flaky' ? 'warning' : 'info',
        at: test,
      })),
    },
    { kind: 'events', title: 'New warning events', rows: events.map(noveltyRow) },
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
  if (findings.some(({ severity, explains }) => severity === 'error' && explains.length > 0)) {
    sections.unshift(...sections.splice(1, 1));
  }
  return sections.filter(({ rows }) => rows.length > 0);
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
