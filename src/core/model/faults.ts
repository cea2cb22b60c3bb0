import type { Page } from './findings';
import type { Ending } from './health';
import type { Monitor, MonitorResult } from './monitors';
import type { SourceHint } from './places';
import type { Instant, Position, TimeRange } from './records';
import type { Subject } from './subjects';

/** Something that went wrong in a cluster: what is told of it, when it held and what it reached. */
export interface Fault extends Page, Interval, Reach {
  /**
   * How bad it is while no test is known to have failed of it.
   * - `serious`, the default: an error if it lasts.
   * - `settling`: the same, but it often passes by itself, so one that began as the run ended is context.
   * - `minor`: a warning, since it harms little by lasting.
   * - `routine`: context, as part of start-up, a rollout or a planned restart.
   * - `harmless`: context, since it is often meant to be so.
   */
  weight?: 'serious' | 'settling' | 'minor' | 'routine' | 'harmless';
  /** Healthy runs have it too. It is shown only as a cause, and as one must fit closely in time. */
  commonplace?: boolean;
  /** How sure the rule is of the fault itself. High when absent. */
  certainty?: { level: 'high' | 'medium' | 'low'; reason: string };
  hints?: FaultHint[];
  /** Facts that blame adds, of the test that the fault failed. They are null if it failed none. */
  testFacts?: TestFact[];
  /** Blame draws that test, its wait and the fault's causes into the chart. */
  testLanes?: boolean;
}

export interface Interval {
  /** From the first sign to the last. */
  range: TimeRange | null;
  /** Its start is known to the moment, so what failed before that did not fail of it. */
  sharpStart?: boolean;
  /** For a fault that came and went: it held only in these, oldest first. */
  periods?: TimeRange[];
  /** Pauses that end by themselves, such as back-offs: a wait that outlasts one succeeds. */
  pauses?: TimeRange[];
  ending: Ending;
  /** For an `unknown` ending: how long after its last sign it may still have held. */
  silenceSec?: number;
}

export interface Reach {
  /** What is broken, the main one first. Their owners and dependants need not be listed. */
  subjects: Subject[];
  /** Others that it is seen to have broken, such as the pods of a lost node. */
  affects?: Subject[];
  symptoms?: Symptom[];
  /**
   * - `fully`, the default: whoever names or uses a subject, or shows a symptom, has met it.
   * - `by-symptom`: only whoever shows a symptom has.
   * - `vaguely`: it says that its subject is unwell but not why, so it gives way to a fault that does.
   * - `nothing`: it only says again what was reported. It speaks for that failure, but is no cause.
   */
  explains?: 'fully' | 'by-symptom' | 'vaguely' | 'nothing';
  /** A fault in one of these, or in the pods of a Service among them, would have brought this one about. */
  dependsOn?: Subject[];
  /** What its subject said when it failed. Another fault whose symptom this shows is its cause. */
  complaint?: Remark | Remark[];
  /** What brought it about, likeliest first. */
  triggers?: Trigger[];
}

interface Remark {
  text: string;
  time: Instant | null;
}

/** How the fault shows, by who would see it. `shows` completes "The failure shows …". */
export type Symptom =
  /** A client that says so. A `nearby` one must also work in a subject's namespace or folder. */
  | {
      seenBy: 'anyone' | 'nearby';
      /** The first must match what it complains of; the others may match anywhere in its failure. */
      patterns: RegExp[];
      shows: string;
      /** When the fault must have held, if not just as the client failed. */
      held?: 'while-it-ran' | 'throughout-its-wait';
    }
  /**
   * A monitor, which looks back over the run. `result` is what it would make of this fault, and
   * `mark` goes above its source, given an outcome such as `Failed` or `Would pass`.
   */
  | {
      seenBy: 'monitor';
      monitor: Monitor;
      shows: string;
      result?: MonitorResult;
      mark?(outcome: string): string;
    }
  /** A load test's measurement, whose error matches. */
  | { seenBy: 'measurement'; pattern: RegExp; shows: string }
  /** A client that brings such a fault about on purpose, as its name says, and then says so. */
  | { seenBy: 'provoker'; name: RegExp; pattern: RegExp; shows: string }
  /** A command that made a refused request, and failed without saying why. */
  | { seenBy: 'command'; namespace: string | null; time: Instant }
  /** Any wait that nothing nearer explains. `meanwhile` completes "Until it is back …". */
  | { seenBy: 'wait'; meanwhile: string; waitsFor?: RegExp }
  /** A wait for an object that its controller may not see or make. `group` is set for a custom one. */
  | { seenBy: 'wait-for-kind'; kind: string; group?: string; namespace: string | null };

/** A change that brought a fault about. */
export interface Trigger {
  /** Completes "The earlier test …", as in `left Pod shop/batch holding 1700m of CPU`. */
  did: string;
  /** The object that was made or changed. Without one, only the moment is known. */
  object?: Subject;
  /** When. Without a time, the object's creation is meant. */
  time?: Instant | null;
  /** The audit record of the change. It is cited among the evidence. */
  request?: Position & { user: string; byController: boolean };
  /** A word that only the test that did it would print, for when time does not tell. */
  word?: string;
  /** The load test whose config made the objects. */
  loadTest?: string;
}

/** A script is marked in the test that the fault failed, which only blame knows. */
export type FaultHint =
  | Extract<SourceHint, { kind: 'unit' | 'measurement' | 'literal' }>
  | Omit<Extract<SourceHint, { kind: 'script' }>, 'testId'>;

export type TestFact =
  'failingTest' | 'culpritTest' | 'waitSec' | 'shortfallSec' | 'suggestedWaitSec';
