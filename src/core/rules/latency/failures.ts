import type { Evidence } from '../../model/findings';
import type { FullRecord } from '../../model/records';
import type { TestResult } from '../../model/tests';
import { shorten } from '../../model/text';
import type { Store } from '../../store/store';
import type { RuleContext } from '../unported';
import { parseFailure, type MeasurementError } from './failure-text';

/** A measurement's error, at one of the places that repeat it. */
export interface Failure extends MeasurementError {
  at: Omit<Evidence, 'label'>;
  test: TestResult | null;
}

export const FAILURE_PHRASES = ['measurement call ', 'high-latency', 'expected perc99'];

const MAX_LINES = 500;
const WRAPPED_LINES = 12;

/** The step's own case comes before the test's overall one, and both before log lines. */
export async function failuresOf({ store, tests }: RuleContext): Promise<Failure[]> {
  const failures: Failure[] = [];
  const isStep = (test: TestResult): number => Number(/\[step: |Measurement\[/.test(test.name));
  for (const test of tests.filter((t) => t.failure).sort((a, b) => isStep(b) - isStep(a))) {
    for (const error of parseFailure(test.failure ?? '')) {
      const at = { file: test.file, line: test.line, excerpt: shorten(error.message, 300) };
      failures.push({ ...error, at, test });
    }
  }
  const filter = { source: 'log', phrases: FAILURE_PHRASES, limit: MAX_LINES } as const;
  for (const record of await store.find(filter)) {
    for (const error of parseFailure(await unwrapped(store, record))) {
      const { file, line, time } = record;
      const at = { file, line, time, excerpt: shorten(error.message, 300) };
      failures.push({ ...error, at, test: null });
    }
  }
  return failures;
}

export function isAboutApiLatency({ method, rows }: Failure): boolean {
  return rows.length > 0 || (method?.startsWith('APIResponsiveness') ?? false);
}

/** The name of the load test that a case belongs to. */
export function loadTestOf({ name }: TestResult): string | null {
  return /^(?:ClusterLoaderV2[.:] ?)?(.+?)(?:: \[step: | overall \()/.exec(name)?.[1] ?? null;
}

/** The config's path, as the case for a whole test gives it. */
export function configOf(failures: readonly Failure[]): string | null {
  const paths = failures.map(({ test }) =>
    / overall \((.+)\)$|^(\S+\.ya?ml)$/.exec(test?.name ?? ''),
  );
  const match = paths.find(Boolean);
  return match?.[1] ?? match?.[2] ?? null;
}

/** Text that was copied from a page or a terminal may be wrapped over several lines. */
async function unwrapped(store: Store, record: FullRecord): Promise<string> {
  const { file, line, message } = record;
  if (!/APIResponsiveness|high-latency/.test(message) || /\]\]/.test(message)) return message;
  const lines = await store.readLines(file, line, line + WRAPPED_LINES);
  const last = lines.findIndex((each) => each.message.includes(']]'));
  const wrapped = lines.slice(0, last + 1).map((each) => each.message.trim());
  return last < 0 ? message : wrapped.join(' ');
}
