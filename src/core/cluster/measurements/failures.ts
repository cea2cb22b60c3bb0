import { measurementErrorDocuments, type ReportedError } from '../../formats/documents';
import { parseErrors } from '../../formats/measurements';
import type { FullRecord, Instant, Position } from '../../model/records';
import type { Store } from '../../store/store';
import { oncePerRun } from '../once';

/** A measurement's error, at one of the places that repeat it. */
export interface MeasurementFailure extends ReportedError, Position {
  time: Instant | null;
}

export const FAILURE_PHRASES = ['measurement call ', 'high-latency', 'expected perc99'];

const WRAPPED_LINES = 12;
const UNPLACED = { loadTest: null, config: null, isOwnStep: false, elapsedSec: null };

/** A step's own entry comes before the load test's overall one, and both before log lines. */
export const measurementFailures = oncePerRun(
  async ({ store }: { store: Store }): Promise<MeasurementFailure[]> => {
    const failures: MeasurementFailure[] = store
      .documents(measurementErrorDocuments)
      .map(({ file, line, data }) => ({ ...data, file, line, time: null }))
      .sort((a, b) => Number(b.isOwnStep) - Number(a.isOwnStep));
    for (const record of await store.find({ source: 'log', phrases: FAILURE_PHRASES })) {
      const { file, line, time } = record;
      for (const error of parseErrors(await unwrapped(store, record))) {
        failures.push({ ...error, ...UNPLACED, file, line, time });
      }
    }
    return failures;
  },
);

export function isAboutApiLatency({ method, rows }: MeasurementFailure): boolean {
  return rows.length > 0 || (method?.startsWith('APIResponsiveness') ?? false);
}

/** Text that was copied from a page or a terminal may be wrapped over several lines. */
async function unwrapped(store: Store, { file, line, message }: FullRecord): Promise<string> {
  if (!/APIResponsiveness|high-latency/.test(message) || /\]\]/.test(message)) return message;
  const lines = await store.readLines(file, line, line + WRAPPED_LINES);
  const last = lines.findIndex((each) => each.message.includes(']]'));
  const wrapped = lines.slice(0, last + 1).map((each) => each.message.trim());
  return last < 0 ? message : wrapped.join(' ');
}
