import type { Chart, TimelineSpan } from './charts';
import type { Evidence, Json, Section } from './findings';
import type { SourceHint } from './places';
import type { Instant, Position, TimeRange } from './records';
import type { Subject } from './subjects';

/**
 * Something that went wrong in a cluster, told with no regard to any test. All text is plain: no
 * surface reads markup in it.
 */
export interface Fault {
  /** One short line. */
  title: string;
  /** The conclusion, in a sentence or two. */
  summary: string;
  /** What makes two failures the same one. Leave out hashes, nodes, addresses, counts and times. */
  identity: string[];
  /**
   * Goes into JSON: durations in seconds, times in ISO 8601, null when not known. Blame fills in
   * `failingTest`, `culpritTest`, `waitSec`, `shortfallSec` and `suggestedWaitSec` where they are null.
   */
  facts: Record<string, Json>;
  /** Strongest first. */
  evidence: Evidence[];
  nextSteps: string[];

  /** What is broken, the main one first. Their owners and dependants need not be listed. */
  subjects: Subject[];
  /** Others that it is seen to have broken, such as the pods of a lost node. */
  affects?: Subject[];
  /** From the first sign to the last. */
  range: TimeRange | null;
  /** For a fault that came and went: it held only in these, oldest first. */
  periods?: TimeRange[];
  /**
   * `recovered`: it worked again by the end of `range`. `removed`: its subject was deleted then,
   * still broken. `lasted`: it held when the run last looked. `unknown`: the run does not say.
   */
  ending: 'recovered' | 'removed' | 'lasted' | 'unknown';
  /** For an `unknown` ending: how long after its last sign it may still have held. */
  silenceSec?: number;
  /** Its start is known to the moment, so what failed before that did not fail of it. */
  sharpStart?: boolean;
  /** It often passes by itself, so one that began as the run ended is context. */
  oftenPasses?: boolean;
  /** Part of start-up, a rollout or a planned restart: context, unless it failed a test. */
  routine?: boolean;
  /** It harms nothing by lasting, so by itself it is a warning at most. */
  minor?: boolean;
  /** Too common to mention, unless it lies behind a failed test or another finding. */
  onlyAsCause?: boolean;
  /** It says that its subject is unwell but not why, so a fault that says why speaks for it. */
  vague?: boolean;
  /** It fails a test through its symptoms alone: to name or use its subjects is not enough. */
  onlyBySymptom?: boolean;
  /** It only says again what the test said: it speaks for the failure, but is no cause. */
  restates?: boolean;
  symptoms?: Symptom[];
  /**
   * It holds up the whole cluster, so a wait that nothing nearer explains is put down to it.
   * `what` completes "While it holds, …", and `waitsFor` narrows the failures that count.
   */
  stalls?: { what: string; waitsFor?: RegExp };
  /** Requests of clients that it turned down, for a client that fails without saying why. */
  turnedDown?: { namespace: string | null; time: Instant }[];
  /** It stops the controller of this API group, whose objects are then never acted on. */
  serves?: string;
  /** A fault in one of these, at the time, would have brought this one about. */
  dependsOn?: Subject[];
  /** What its subject said when it failed. Another fault whose symptom this shows is its cause. */
  complaint?: Remark | Remark[];
  /** What brought it about, likeliest first. */
  triggers?: Trigger[];
  /** Pauses that end by themselves, such as back-offs: a wait that outlasts one succeeds. */
  pauses?: TimeRange[];

  /** How sure the rule is of the fault itself. High when absent. */
  certainty?: { level: 'high' | 'medium' | 'low'; reason: string };
  /** What the run does not tell, each with the file that would settle it. */
  unknowns?: string[];
  /** The strongest other explanation. */
  alternative?: string;
  /** A `testId` of '' is filled in. One of kind `test` words the mark on the tests that it failed. */
  hints?: SourceHint[];
  sections?: Section[];
  chart?: Chart;
  spans?: TimelineSpan[];
  /** Queries that list the records behind it. */
  queries?: { label: string; query: string }[];
}

interface Remark {
  text: string;
  time: Instant | null;
}

/** How a client that ran into the fault would tell of it. */
export interface Symptom {
  /** The first must match what the client complains of; the others may match anywhere in its failure. */
  patterns: RegExp[];
  /** Completes "The failure shows …". */
  shows: string;
  /**
   * `anyone`: whoever says this while the fault holds has met it. `nearby`: only a client that
   * also works in a subject's namespace, or whose name is in the path of the evidence.
   */
  seenBy: 'anyone' | 'nearby';
  /**
   * For a monitor that looks back over the whole run for this very fault: its name. Its failure
   * counts whenever it came.
   */
  monitor?: RegExp;
  /** Only a test of such a name can show it, and only if the fault began while that ran. */
  testName?: RegExp;
  /** The client inspects what happened, so it may say this after the fault has ended. */
  looksBack?: boolean;
  /** It counts only if the fault lasted as long as the client waited. */
  throughout?: boolean;
}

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
}
