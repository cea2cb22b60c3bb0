import { groupBy, sum } from '../../../model/collections';
import type { DocumentKind } from '../../../model/files';
import { type LateConnections, monitorNamed } from '../../../model/monitors';
import type { Sink } from '../../format';
import { type MeasurementError, parseErrors } from '../../measurements/errors';
import { passageText } from './passages';
import type { ReportedCase } from './suite';

/** A measurement's error, with where in its load test it came. */
export interface ReportedError extends MeasurementError {
  loadTest: string | null;
  /** The path of the load test's config, which only its overall entry gives. */
  config: string | null;
  /** It is stated for its own step, not only for the whole load test. */
  isOwnStep: boolean;
  /** The sum of the steps up to this one, if the report has them all. */
  elapsedSec: number | null;
}

export const lateConnectionDocuments: DocumentKind<LateConnections> = { name: 'late-connections' };
/** The requests that origin's audit monitor found late. Its older form lists none. */
export const lateRequestDocuments: DocumentKind<{ auditIds: string[] }> = { name: 'late-requests' };
export const measurementErrorDocuments: DocumentKind<ReportedError> = { name: 'measurement-error' };

const LIST_HEADING = 'arrived when apiserver was gracefully shutting down:';
const AUDIT_ID = /^(?=.*\d)[\w.:-]{1,128}$/;
const STEP = /^(.*: \[step: )(\d+)\]/;

/** Monitors and measurements observe the cluster, but write what they saw as cases of a JUnit report. */
export function readObservations(cases: readonly ReportedCase[], sink: Sink): void {
  const ran = cases.filter(({ outcome }) => outcome !== 'skipped');
  const byMonitor = groupBy(ran, ({ name }) => monitorNamed(name));
  const said = (entries: ReportedCase[]): string =>
    entries.map(({ failure }) => passageText(failure)).join('\n');

  const late = byMonitor.get('late');
  if (late) {
    const message = said(late).trim();
    // origin reports a flake as a failure and a pass.
    const neverPassed = late.every(({ outcome }) => outcome === 'failed');
    const result = neverPassed ? 'fail' : message ? 'flake' : 'pass';
    const countsAnyEvent = message.includes('far too late in termination process');
    sink.document(lateConnectionDocuments, late[0]!.line, { result, countsAnyEvent });
  }
  for (const entry of byMonitor.get('audited') ?? []) {
    // One ID to a line after the heading; an XML attribute turns those lines into words.
    const words = said([entry]).split(LIST_HEADING).slice(1).join(' ').split(/\s+/);
    const auditIds = words.filter((word) => AUDIT_ID.test(word));
    if (entry.failure || entry.outcome === 'failed')
      sink.document(lateRequestDocuments, entry.line, { auditIds });
  }
  for (const entry of ran.filter(({ failure }) => failure)) {
    const { name, line } = entry;
    const path = / overall \((.+)\)$|^(\S+\.ya?ml)$/.exec(name);
    for (const error of parseErrors(said([entry]))) {
      sink.document(measurementErrorDocuments, line, {
        ...error,
        loadTest: loadTestNamed(name),
        config: path?.[1] ?? path?.[2] ?? null,
        isOwnStep: /\[step: |Measurement\[/.test(name),
        elapsedSec: secondsUntil(name, ran),
      });
    }
  }
}

/** The ClusterLoaderV2 test that a case is a step or the whole of. */
export function loadTestNamed(name: string): string | null {
  return /^(?:ClusterLoaderV2[.:] ?)?(.+?)(?:: \[step: | overall \()/.exec(name)?.[1] ?? null;
}

function secondsUntil(stepName: string, cases: readonly ReportedCase[]): number | null {
  const [, loadTest, lastStep] = STEP.exec(stepName) ?? [];
  if (loadTest === undefined) return null;
  const longest = new Map<number, number>();
  for (const { name, durationSec = 0 } of cases) {
    const step = parseInt(name.slice(loadTest.length), 10);
    if (name.startsWith(loadTest) && step <= Number(lastStep))
      longest.set(step, Math.max(longest.get(step) ?? 0, durationSec));
  }
  return longest.size < Number(lastStep) ? null : sum(longest.values());
}
