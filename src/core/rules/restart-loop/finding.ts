import type { FindingDraft, Section } from '../../model/findings';
import type { SourceHint } from '../../model/places';
import { term } from '../../model/query-text';
import type { TestResult } from '../../model/tests';
import { formatSeconds, plural } from '../../model/text';
import { describeLimit, describeSum, describeVerdict, profileOfLane } from '../../systemd';
import type { RuleContext } from '../unported';
import { leaseLosses } from '../workloads/leases/find';
import { lossesBehind, severityOf } from './blame';
import { chartOf, rangeOf, spansOf } from './drawing';
import { evidenceOf } from './evidence';
import { expectationOf } from './expectation';
import type { Loop, LoopOutcome } from './loop';
import { MODES } from './modes';
import { budgetInRun } from './prediction';

type Settings = NonNullable<ReturnType<typeof budgetInRun>>;

const OUTCOMES: Record<LoopOutcome, string> = {
  'stopped-by-limit': 'stopped by the limit',
  recovered: 'then recovered',
  looping: 'still looping',
};
/** What can be wrong with a script whose unit really did loop. */
const SCRIPT_CODES = [
  'result-start-limit-hit',
  'deadline-too-short',
  'heredoc-drop-in-loses',
  'retry-spends-burst',
];

export async function draftOf(
  loop: Loop,
  explained: TestResult[],
  context: RuleContext,
): Promise<FindingDraft> {
  const { unit, host, mode, outcome, cycleSec } = loop;
  const { file } = loop.events[0]!.record;
  const settings = budgetInRun(context.store, unit, file);
  const predicted = settings?.budget.modes.find((each) => each.mode === mode);
  const profile = profileOfLane(file)?.name ?? null;
  const observed = describeLoop(loop);
  return {
    severity: severityOf(loop, explained, context),
    title: `${unit} ${MODES[mode]}: ${observed}`,
    summary: summaryOf(loop),
    identity: [unit.replace(/@.+\./, '@.'), mode === 'fast-exit' ? 'crash' : mode],
    facts: {
      unit,
      starts: loop.lives.length,
      cycleSec,
      refusedStarts: loop.refusals.length,
      outcome,
      node: host,
      mode,
      loopStarts: loop.looped.length,
      automaticRestarts: loop.automaticRestarts.length,
      profile,
      predictedCycleSec: predicted?.cycleSec ?? null,
      predictedVerdict: predicted?.verdict ?? null,
    },
    evidence: await evidenceOf(context.store, loop),
    confidence: { level: 'high', reason: 'systemd logged each restart and refusal.' },
    range: rangeOf(loop),
    nextSteps: explained.some(expectationOf) ? stepsForTest(loop) : nextStepsOf(loop),
    unknowns: unknownsOf(loop, settings),
    explains: explained.map(({ id }) => id),
    key: `restart-loop:${host}:${unit}`,
    causedByKeys: lossesBehind(loop, await context.shared(leaseLosses)).map(({ key }) => key),
    hints: [
      { kind: 'unit', unit, profile, mode, message: `in this run: ${observed}` },
      ...explained.flatMap(({ id: testId }): SourceHint[] => [
        { kind: 'test', testId, role: 'failing', message: `${unit} ${MODES[mode]}: ${observed}` },
        {
          kind: 'script',
          testId,
          unit,
          codes: SCRIPT_CODES,
          message: `In this run ${unit} had ${observed}.`,
        },
      ]),
    ],
    sections: settings ? [comparisonOf(loop, settings)] : [],
    chart: chartOf(loop, settings?.budget),
    spans: spansOf(loop),
    queries: [
      { label: `Journal of ${unit}`, query: `${term('file', file)} ${term('unit', unit)}` },
    ],
  };
}

/** `5 starts, 108 s apart, stopped by the limit`. */
function describeLoop(loop: Loop): string {
  const { looped, cycleSec, automaticRestarts, refusals } = loop;
  const count =
    looped.length > 0
      ? plural(looped.length, 'start')
      : refusals.length > 0
        ? plural(refusals.length, 'refused start')
        : plural(automaticRestarts.length, 'restart');
  const apart = cycleSec === 0 ? 'under 1 s' : cycleSec && formatSeconds(cycleSec);
  return [count, ...(apart ? [`${apart} apart`] : []), endingOf(loop)].join(', ');
}

function endingOf({ outcome, lives, beforeBoot }: Loop): string {
  if (outcome !== 'looping') return OUTCOMES[outcome];
  const last = lives.at(-1);
  if (last?.stopRequest) return 'until it was stopped';
  if (beforeBoot) return 'until a reboot';
  return last?.ready && !last.end && !last.automatic ? 'then started again' : OUTCOMES.looping;
}

function summaryOf(loop: Loop): string {
  const { unit, host, mode, outcome, refusals, automaticRestarts } = loop;
  const acts = [
    automaticRestarts.length > 0 && `scheduled ${plural(automaticRestarts.length, 'restart')}`,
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

function nextStepsOf({ unit, mode, outcome, cycleSec, refusals }: Loop): string[] {
  if (mode === 'manual-restarts')
    return [
      `Find what restarts ${unit}. Every start counts against the limit, so run systemctl reset-failed ${unit} before each, or space them out.`,
    ];
  const steps = [`Read what ${unit} logged just before its first failure.`];
  if (outcome === 'stopped-by-limit')
    steps.push(
      `Once the cause is mended, run systemctl reset-failed ${unit} and start it: systemd does not try again.`,
    );
  if (outcome === 'looping' && cycleSec && refusals.length === 0)
    steps.push(
      `For this loop to end in failed, StartLimitIntervalSec must be over StartLimitBurst × ${formatSeconds(cycleSec)}.`,
    );
  return steps;
}

/** The test made the unit fail on purpose, so it is the test's expectation that needs a look. */
function stepsForTest({ unit, refusals, example }: Loop): string[] {
  const result = example?.end?.detail;
  if (refusals.length === 0)
    return [
      `The test wanted ${unit} to fail, but the limit never tripped. Compare its deadline with StartLimitBurst cycles, and that with StartLimitIntervalSec.`,
    ];
  return [
    `The test wanted ${unit} to fail, and it did. Check the test's deadline and what it asserts.`,
    ...(result
      ? [
          `Result= stays ${result} after this loop: assert ActiveState=failed and the refusal in the journal instead of start-limit-hit.`,
        ]
      : []),
  ];
}

function unknownsOf({ unit, outcome, lives }: Loop, settings: Settings | null): string[] {
  const unknowns: string[] = [];
  if (!settings)
    unknowns.push(
      `The unit's settings on the node. The output of systemctl show ${unit} would give them.`,
    );
  if (outcome === 'looping' && lives.at(-1)?.end === null)
    unknowns.push('Whether the last start held. A journal collected later would show it.');
  return unknowns;
}

function comparisonOf(loop: Loop, { budget, at, isAssumed }: Settings): Section {
  const predicted = budget.modes.find(({ mode }) => mode === loop.mode);
  const [first, refusal] = [loop.looped[0], loop.refusals[0]];
  const afterSec = first && refusal && Math.round((refusal.clock - first.start.clock) / 100) / 10;
  const cycle = loop.cycleSec === null ? 'unknown' : formatSeconds(loop.cycleSec);
  const unpredictable = 'depends on how long the service runs';
  return {
    title: 'Observed beside predicted',
    columns: ['', 'Observed', isAssumed ? 'Predicted with upstream defaults' : 'Predicted'],
    rows: [
      { cells: ['Cycle', cycle, predicted ? describeSum(predicted) : unpredictable], at },
      { cells: ['Starts', String(loop.looped.length), describeLimit(budget)], at },
      {
        cells: [
          'Outcome',
          afterSec ? `refused after ${formatSeconds(afterSec)}` : endingOf(loop),
          predicted ? describeVerdict(predicted) : unpredictable,
        ],
        at,
      },
    ],
    note: 'Each timer may fire up to 250 ms late, so real cycles are a little longer than their sum.',
  };
}
