import { sum } from '../../model/collections';
import type { FaultHint } from '../../model/faults';
import type { FullRecord, Instant, Position } from '../../model/records';
import type { Store } from '../../store/store';
import { oncePerRun } from '../once';
import { readMonitorEntries } from '../monitor-reports';
import { type MeasurementError, parseFailure } from './failure-text';

/** A measurement's error, at one of the places that repeat it. */
export interface Failure extends MeasurementError, Position {
  time: Instant | null;
  /** The name that a report gives it. Null for a line of a log. */
  reportedAs: string | null;
}

export const FAILURE_PHRASES = ['measurement call ', 'high-latency', 'expected perc99'];

const WRAPPED_LINES = 12;

/** A step's own entry comes before the load test's overall one, and both before log lines. */
export const measurementFailures = oncePerRun(
  async ({ store }: { store: Store }): Promise<Failure[]> => {
    const isStep = ({ name }: { name: string }): number =>
      Number(/\[step: |Measurement\[/.test(name));
    const failures: Failure[] = readMonitorEntries(store, /./)
      .filter(({ message }) => message)
      .sort((a, b) => isStep(b) - isStep(a))
      .flatMap(({ message, file, line, name }) =>
        parseFailure(message).map((error) => ({
          ...error,
          file,
          line,
          time: null,
          reportedAs: name,
        })),
      );
    for (const record of await store.find({ source: 'log', phrases: FAILURE_PHRASES })) {
      const { file, line, time } = record;
      for (const error of parseFailure(await unwrapped(store, record))) {
        failures.push({ ...error, file, line, time, reportedAs: null });
      }
    }
    return failures;
  },
);

/** The sum of a load test's steps up to the one that failed, if its report has them all. */
export function secondsUntilFailure(store: Store, failed: Failure): number | null {
  const [, loadTest, lastStep] = /^(.*: \[step: )(\d+)\]/.exec(failed.reportedAs ?? '') ?? [];
  if (loadTest === undefined) return null;
  const longest = new Map<number, number>();
  for (const { name, file, durationSec } of readMonitorEntries(store, /\[step: /)) {
    const step = parseInt(name.slice(loadTest.length), 10);
    if (file === failed.file && name.startsWith(loadTest) && step <= Number(lastStep))
      longest.set(step, Math.max(longest.get(step) ?? 0, durationSec));
  }
  return longest.size < Number(lastStep) ? null : sum(longest.values());
}

export function isAboutApiLatency({ method, rows }: Failure): boolean {
  return rows.length > 0 || (method?.startsWith('APIResponsiveness') ?? false);
}

/** The load test that the first of these belongs to, as a report names it. */
export function loadTestName([first]: readonly Failure[]): string | null {
  return (
    /^(?:ClusterLoaderV2[.:] ?)?(.+?)(?:: \[step: | overall \()/.exec(
      first?.reportedAs ?? '',
    )?.[1] ?? null
  );
}

/** Marks a measurement in its config, whose path the entry for a whole load test gives. */
export function markMeasurement(
  identifier: string,
  failures: readonly Failure[],
  message: string,
): FaultHint {
  const paths = failures.map(({ reportedAs }) =>
    / overall \((.+)\)$|^(\S+\.ya?ml)$/.exec(reportedAs ?? ''),
  );
  const match = paths.find(Boolean);
  const config = match?.[1] ?? match?.[2] ?? null;
  return { kind: 'measurement', identifier, action: 'gather', config, message };
}

/** Text that was copied from a page or a terminal may be wrapped over several lines. */
async function unwrapped(store: Store, { file, line, message }: FullRecord): Promise<string> {
  if (!/APIResponsiveness|high-latency/.test(message) || /\]\]/.test(message)) return message;
  const lines = await store.readLines(file, line, line + WRAPPED_LINES);
  const last = lines.findIndex((each) => each.message.includes(']]'));
  const wrapped = lines.slice(0, last + 1).map((each) => each.message.trim());
  return last < 0 ? message : wrapped.join(' ');
}
