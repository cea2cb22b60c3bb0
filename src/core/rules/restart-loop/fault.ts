import {
  budgetInRun,
  endedByItself,
  NODE_UNITS,
  restartedForLong,
  unitSubject,
} from '../../cluster/units';
import type { Fault, Symptom } from '../../model/faults';
import { formatSeconds, plural } from '../../model/text';
import { profileOfLane } from '../../systemd';
import type { Store } from '../../store/store';
import { applicable } from '../shared/page';
import {
  complaintPatterns,
  explainExit,
  journalQuery,
  nodeUnitSymptoms,
  didNotFailPatterns,
  namePattern,
} from '../shared/units';
import { chartLoop, compareWithPrediction, timelineSpans } from './drawing';
import { citeLoop } from './evidence';
import type { Loop } from './loop';
import { failureMode, MODES } from './modes';

/** What can be wrong with a script whose unit really did loop. */
const SCRIPT_CODES = [
  'result-start-limit-hit',
  'deadline-too-short',
  'heredoc-drop-in-loses',
  'retry-spends-burst',
];
/** Crashes further apart than this are separate faults, between which the unit did its job. */
const LONGEST_HARMFUL_CYCLE_SEC = 600;
/** systemd's own words for a unit that restarts, or that its limit has stopped. */
const RESTART_WORDS =
  /\b(?:activating|auto-restart|NRestarts|start[- ]limit|start request repeated|failed state)\b/i;

export async function describeLoop(store: Store, loop: Loop): Promise<Fault> {
  const { unit, host, mode, outcome, cycleSec, lives, looped, refusals, automaticRestarts } = loop;
  const { file } = loop.events[0]!.record;
  const settings = budgetInRun(store, unit, file);
  const predicted = settings?.budget.modes.find((each) => each.mode === mode);
  const profile = profileOfLane(file)?.name ?? null;
  const observed = countStarts(loop);
  const failing = looped.filter((life) => endedByItself(life) && failureMode(life) === mode);
  const exit = await explainExit(store, unit, failing);
  const { range } = loop;
  const isByDesign = (mode === 'clean-exit' || mode === 'runtime-limit') && refusals.length === 0;
  // A node's own units fail until the node has been given its configuration.
  const isStartUp = outcome === 'recovered' && looped[0] === lives[0] && NODE_UNITS.includes(unit);
  const hadWorked = loop.unseenRestarts === 0 && looped[0]?.start !== loop.events[0];
  const isOpen = outcome === 'looping' && lives.at(-1)?.end === null;
  const isSlight = automaticRestarts.length <= 2 || (cycleSec ?? 0) > LONGEST_HARMFUL_CYCLE_SEC;
  const isMinor = isSlight && outcome !== 'stopped-by-limit';
  return {
    title: `${unit} ${MODES[mode]}: ${observed}`,
    summary: summarise(loop) + exit.text,
    identity: [unit.replace(/@.+\./, '@.'), mode === 'fast-exit' ? 'crash' : mode],
    facts: {
      ...{ unit, starts: lives.length, cycleSec, refusedStarts: refusals.length, outcome },
      ...{ node: host, mode, loopStarts: looped.length },
      automaticRestarts: automaticRestarts.length,
      profile,
      predictedCycleSec: predicted?.cycleSec ?? null,
      predictedVerdict: predicted?.verdict ?? null,
    },
    evidence: citeLoop(loop, exit.line),
    nextSteps: adviseOn(loop, !!exit.line),
    subjects: [unitSubject(loop)],
    range,
    ending: loop.ending,
    weight:
      isByDesign || isStartUp ? (isMinor ? 'harmless' : 'routine') : isMinor ? 'minor' : 'serious',
    explains: isByDesign ? 'by-symptom' : 'fully',
    symptoms: [...(isByDesign ? [] : nodeUnitSymptoms(unit)), ...restartSymptoms(loop)],
    dependsOn: [unitSubject(loop)],
    complaint: exit.line && { text: exit.line.message, time: exit.line.time },
    triggers:
      range && hadWorked
        ? [{ did: `was running when ${unit} began to fail`, time: range.from }]
        : [],
    certainty: { level: 'high', reason: 'systemd logged each restart and refusal.' },
    unknowns: applicable([
      !settings && `The unit's settings on the node. systemctl show ${unit} would give them.`,
      isOpen && 'Whether the last start held. A journal collected later would show it.',
    ]),
    hints: [
      { kind: 'unit', unit, profile, mode, message: `in this run: ${observed}` },
      {
        kind: 'script',
        unit,
        codes: SCRIPT_CODES,
        message: `In this run ${unit} had ${observed}.`,
      },
    ],
    sections: settings ? [compareWithPrediction(loop, settings)] : [],
    chart: chartLoop(loop, settings?.budget),
    spans: timelineSpans(loop),
    queries: [journalQuery(loop)],
  };
}

function restartSymptoms(loop: Loop): Symptom[] {
  const { unit, ending, refusals } = loop;
  const wasBrief = ending === 'recovered' && refusals.length === 0 && !restartedForLong(loop);
  const ofItsRestarts = {
    shows: `that it checked how ${unit} restarts`,
    seenBy: 'nearby',
    held: 'while-it-ran',
  } as const;
  const namesNoUnit = /^(?![^]*\w\.service\b)/;
  const complaints = [
    [RESTART_WORDS, namePattern(unit)],
    ...complaintPatterns(unit, RESTART_WORDS.source),
    ...(wasBrief ? [] : didNotFailPatterns(unit)),
  ];
  return [
    ...complaints.map((patterns) => ({ ...ofItsRestarts, patterns })),
    {
      patterns: [RESTART_WORDS, namesNoUnit],
      shows: 'a unit that keeps restarting',
      seenBy: 'nearby',
    },
  ];
}

/** `5 starts, 108 s apart, stopped by the limit`. */
function countStarts(loop: Loop): string {
  const { looped, cycleSec, automaticRestarts, refusals } = loop;
  const [count] = applicable([
    looped[0] && plural(looped.length, 'start'),
    refusals[0] && plural(refusals.length, 'refused start'),
    plural(automaticRestarts.length, 'restart'),
  ]);
  const apart = cycleSec === 0 ? 'under 1 s' : cycleSec && formatSeconds(cycleSec);
  return applicable([count, apart && `${apart} apart`, loop.howItEnded]).join(', ');
}

function summarise(loop: Loop): string {
  const { unit, host, mode, outcome, refusals, automaticRestarts, unseenRestarts } = loop;
  const restarts = automaticRestarts.length + unseenRestarts;
  const kept =
    unseenRestarts > 0 ? ` (the journal holds the last ${automaticRestarts.length})` : '';
  const acts = [
    restarts > 0 && `scheduled ${plural(restarts, 'restart')}${kept}`,
    refusals.length > 0 && `refused ${plural(refusals.length, 'start')}`,
  ];
  const ending = {
    'stopped-by-limit': 'which leaves it failed until someone starts it',
    recovered: 'and a later start succeeded',
    looping:
      refusals.length > 0
        ? 'and the journal does not show it staying up'
        : 'and the start limit never tripped, so it never stayed failed',
  }[outcome];
  return `${host ? `On ${host}, ` : ''}${unit} ${MODES[mode]}; systemd ${acts.filter(Boolean).join(' and ')}, ${ending}.`;
}

function adviseOn(
  { unit, mode, outcome, cycleSec, refusals, example }: Loop,
  saidWhy: boolean,
): string[] {
  if (mode === 'manual-restarts') {
    return [
      `Find what restarts ${unit}. Every start counts against the limit, so run systemctl reset-failed ${unit} before each, or space them out.`,
    ];
  }
  const result = example?.end?.detail;
  return applicable([
    saidWhy
      ? `Mend what ${unit} complains of in its last line.`
      : `Read what ${unit} logged just before its first failure.`,
    outcome === 'stopped-by-limit' &&
      `Once the cause is mended, run systemctl reset-failed ${unit} and start it: systemd does not try again.`,
    refusals.length > 0 &&
      result &&
      result !== 'start-limit-hit' &&
      `If a test made it fail on purpose: Result= stays ${result}, so assert ActiveState=failed, not start-limit-hit.`,
    refusals.length === 0 &&
      cycleSec &&
      outcome === 'looping' &&
      `For this loop to end in failed, StartLimitIntervalSec must be over StartLimitBurst × ${formatSeconds(cycleSec)}.`,
  ]);
}
