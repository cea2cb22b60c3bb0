import type { Chart, TimelineSpan, Tone } from './charts';
import type { SourceHint, SourceMark } from './places';
import type { Instant, Position, TimeRange } from './records';
import type { Subject } from './subjects';

/**
 * `error`: the cause of a failed test, or a fault that outlasted the run. `warning`: a fault that
 * ended, or that the run put up with. `info`: background.
 */
export type Severity = (typeof SEVERITIES)[number];

/** The worst first. */
export const SEVERITIES = ['error', 'warning', 'info'] as const;

/** The rule that speaks for a failure whose cause no other rule found. */
export const UNEXPLAINED_RULE = 'unexplained-failure';
/** The rules that have a command of their own in the editor. */
export const LATENCY_RULE = 'api-latency';
export const LATE_REQUESTS_RULE = 'late-requests';

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

export interface Evidence extends Position {
  /** What the line shows, in our words. */
  label: string;
  /** The line itself, shortened. */
  excerpt?: string;
  time?: Instant | null;
}

/** A titled table on a finding's page. Every surface draws it without knowing the rule. */
export interface Section {
  title: string;
  columns: string[];
  rows: { cells: string[]; tone?: Tone; at?: Position }[];
  note?: string;
}

/** What a finding's page tells. All text is plain: no surface reads markup in it. */
export interface Page {
  /** One short line. */
  title: string;
  /** The conclusion, in a sentence or two. */
  summary: string;
  /** What makes two failures the same one. Leave out hashes, nodes, addresses, counts and times. */
  identity: string[];
  /** Goes into JSON as it is: durations in seconds, times in ISO 8601, null when not known. */
  facts: Record<string, Json>;
  /** Strongest first. */
  evidence: Evidence[];
  nextSteps: string[];
  /** What the run does not tell, each with the file that would settle it. */
  unknowns?: string[];
  /** The strongest other explanation. */
  alternative?: string;
  sections?: Section[];
  chart?: Chart;
  spans?: TimelineSpan[];
  /** Queries that list the records behind it. */
  queries?: { label: string; query: string }[];
}

/** A page, with what blame or a signature makes of it. */
export interface FindingDraft extends Page {
  severity: Severity;
  confidence: { level: 'high' | 'medium' | 'low'; reason: string };
  range: TimeRange | null;
  subjects?: Subject[];
  /** Ids of the tests whose failure or flake this explains. */
  explains?: string[];
  /** Ids of other tests that took part, such as the one that did the damage. */
  involves?: string[];
  /** Ids of the findings that led to this one. */
  causedBy?: string[];
  hints?: SourceHint[];
}

export interface Finding extends Required<
  Omit<FindingDraft, 'identity' | 'alternative' | 'chart'>
> {
  id: string;
  rule: string;
  /** Recognises the failure from run to run. */
  signature: string;
  alternative: string | null;
  chart: Chart | null;
  sources: SourceMark[];
}

/** These findings and all that led to them, the nearest first. */
export function chainOfCauses(effects: readonly Finding[], all: readonly Finding[]): Finding[] {
  const byId = new Map(all.map((finding) => [finding.id, finding]));
  const chain = new Set(effects);
  for (const { causedBy } of chain) {
    for (const id of causedBy) if (byId.has(id)) chain.add(byId.get(id)!);
  }
  return [...chain];
}
