import { sum } from '../../../model/collections';
import { joinWords } from '../../../model/text';
import {
  describeSum,
  FAST_EXIT,
  formatSpan,
  predict,
  profileLabels,
  type Outcome,
} from '../../../systemd';
import { parseControl } from '../actions';
import { findWaits, type Wait } from '../waits';
import { replacing, type Objection, type ScriptCheck } from './check';

const HEADROOM = 1.1;
const ROUND_SEC = 10;

export const deadlineTooShort: ScriptCheck = {
  code: 'deadline-too-short',
  check: (script) =>
    findWaits(script).flatMap((wait) => {
      const fault = script.faultAt(wait.trigger);
      if (!fault) return [];
      // No fault reaches `failed` sooner than a fast exit, so that bounds one that is not known.
      const outcomes = script
        .budgetsAt(wait.trigger)
        .map((budget) => ({ budget, ...predict(budget.settings, fault.behaviour ?? FAST_EXIT) }));
      const late = outcomes.filter((outcome) => isLate(outcome, wait));
      if (!late[0]) return [];
      const { name } = script.unit;
      const cause = fault.behaviour ? fault.label : 'even a fast exit';
      const endless = late.filter(({ failedAfterSec }) => !failedAfterSec);
      const on = (some: typeof late): string =>
        some.length < outcomes.length
          ? ` on ${profileLabels(some.map(({ budget }) => budget))}`
          : '';
      const needs = [...new Set(late.map(({ failedAfterSec }) => failedAfterSec?.least ?? 0))].map(
        (sec) =>
          `${formatSpan(sec)}${on(late.filter(({ failedAfterSec }) => failedAfterSec?.least === sec))}`,
      );
      const verdict = endless[0]
        ? `never reaches failed${on(endless)} (${describeSum(endless[0])})`
        : `needs ${joinWords(needs)} to reach failed`;
      return {
        command: wait.check,
        message: `This waits ${formatSpan(wait.sec)}, but after ${cause} ${name} ${verdict}.`,
        related: { command: fault.command, message: 'The fault is injected here' },
        fix: endless[0] || !fault.behaviour ? undefined : proposeFix(wait, outcomes),
      };
    }),
};

function isLate({ verdict, failedAfterSec, phases }: Outcome, { sec, trigger }: Wait): boolean {
  if (!failedAfterSec) return verdict === 'loops' || verdict === 'hangs';
  // A blocking start sits out the first run before the wait begins.
  const blocks = !parseControl(trigger)?.options.includes('--no-block');
  const firstRunSec = sum(phases.filter(({ kind }) => kind !== 'delay').map((phase) => phase.sec));
  return sec + (blocks ? firstRunSec : 0) < failedAfterSec.least;
}

function proposeFix({ sec, bound }: Wait, outcomes: Outcome[]): Objection['fix'] {
  if (!bound) return undefined;
  const longest = Math.max(...outcomes.map(({ failedAfterSec }) => failedAfterSec?.most ?? 0));
  const enough = Math.ceil((longest * HEADROOM) / ROUND_SEC) * ROUND_SEC;
  const added = Math.ceil((enough - sec) / bound.worthSec);
  return {
    title: `Wait ${formatSpan(sec + added * bound.worthSec)}`,
    edits: [replacing(bound.text, String(Number(bound.text.value) + added))],
  };
}
