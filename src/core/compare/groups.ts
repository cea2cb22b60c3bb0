import { groupBy } from '../model/collections';
import { SEVERITIES, UNEXPLAINED_RULE, type Finding, type Severity } from '../model/findings';
import type { Instant } from '../model/records';
import type { Triage } from '../model/run';

/** A failure in one run. */
export interface Sighting {
  /** An index into the runs that were given. */
  run: number;
  finding: Finding;
  /** When the fault began; failing that, when the run did. */
  time: Instant | null;
}

/** One failure, across runs. */
export interface FailureGroup {
  signature: string;
  rule: string;
  /** Of its most severe and latest sighting. */
  title: string;
  severity: Severity;
  /** One for each run, in the order of the runs. */
  sightings: Sighting[];
  jobs: string[];
  platforms: string[];
  firstSeen: Instant | null;
  lastSeen: Instant | null;
}

/** Errors first, then the most widespread. Context is no failure; a null run could not be read. */
export function groupFailures(triages: readonly (Triage | null)[]): FailureGroup[] {
  const sightings = triages.flatMap((triage, run) =>
    (triage ? distinctFailures(triage) : []).map((finding) => ({
      run,
      finding,
      time: finding.range?.from ?? triage?.job.started ?? triage?.range?.from ?? null,
    })),
  );
  const groups = [...groupBy(sightings, ({ finding }) => finding.signature).values()];
  return groups
    .map((group) => describeGroup(group, triages))
    .sort(
      (a, b) =>
        severityRank(a) - severityRank(b) ||
        b.sightings.length - a.sightings.length ||
        (b.lastSeen ?? 0) - (a.lastSeen ?? 0),
    );
}

/** That a job failed, with no word of why, is no failure of its own beside one that was found. */
export function distinctFailures({ findings, tests, files }: Triage): Finding[] {
  const results = new Set(files.filter(({ format }) => format === 'job').map(({ path }) => path));
  const bare = tests.find(
    ({ reason, classification }) =>
      reason && results.has(reason.file) && classification?.class === 'product',
  );
  const failures = findings.filter(isFailure);
  const found = failures.filter(
    ({ rule, explains }) => rule !== UNEXPLAINED_RULE || explains[0] !== bare?.id,
  );
  return found.some(({ severity }) => severity === 'error') ? found : failures;
}

export function isFailure({ severity, explains }: Finding): boolean {
  return severity !== 'info' || explains.length > 0;
}

function severityRank({ severity }: { severity: Severity }): number {
  return SEVERITIES.indexOf(severity);
}

function describeGroup(all: Sighting[], triages: readonly (Triage | null)[]): FailureGroup {
  const { signature, rule, title, severity } = all.toSorted(
    (a, b) => severityRank(a.finding) - severityRank(b.finding) || (b.time ?? 0) - (a.time ?? 0),
  )[0]!.finding;
  const times = all.flatMap(({ time }) => time ?? []).sort((a, b) => a - b);
  const distinct = (key: 'name' | 'platform'): string[] =>
    [...new Set(all.flatMap(({ run }) => triages[run]?.job[key] ?? []))].sort();
  return {
    ...{ signature, rule, title, severity },
    sightings: [...groupBy(all, ({ run }) => run).values()].map((ofRun) => ofRun[0]!),
    jobs: distinct('name'),
    platforms: distinct('platform'),
    firstSeen: times[0] ?? null,
    lastSeen: times.at(-1) ?? null,
  };
}
