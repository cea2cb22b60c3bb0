import type { SourceHint } from '../../../model/places';
import { formatSeconds, shorten } from '../../../model/text';
import { workloadOf } from '../pod-names';
import type { Story } from './story';
import { timedOut } from './waits';
import { backOffPhrase, explainedExits, whatHappened } from './wording';

const MAX_MARKED_TESTS = 20;

export function hintsOf(story: Story): SourceHint[] {
  const { loop, victims, culprit, culpritDidIt, wait, suggestedSec } = story;
  const victim = victims[0]?.test;
  if (!victim) return [];
  const workload = workloadOf(loop);
  const last = explainedExits(loop).at(-1);
  const why = last ? `: it ${whatHappened(last, loop)}` : '';
  const origin = culprit ? `, in ${backOffPhrase(story)}` : ` in a crash loop${why}`;
  const hints = victims.slice(0, MAX_MARKED_TESTS).map(({ test }): SourceHint => ({
    kind: 'test',
    testId: test.id,
    role: 'failing',
    message: `This test failed while ${workload} was down${test === victim ? origin : ' in a crash loop'}`,
  }));
  if (culprit) {
    const failed = shorten(victim.name, 80);
    hints.push({
      kind: 'test',
      testId: culprit.id,
      role: 'culprit',
      message: culpritDidIt
        ? `This test started the crash loop of ${workload} that later failed ${failed}. The real cure is here: leave the pod healthy before this test ends.`
        : `${workload} began to crash-loop while this test ran, and ${failed} failed later`,
    });
  }
  if (timedOut(victim)) {
    const waitSec = wait?.seconds ?? null;
    const waits = waitSec === null ? 'gives up' : `waits ${formatSeconds(waitSec)}`;
    const message = `${waits}, but ${obstacleOf(story, why)}`;
    hints.push({ kind: 'wait', testId: victim.id, waitSec, suggestedSec, message });
  }
  return hints;
}

function obstacleOf(story: Story, why: string): string {
  const { loop, culprit, culpritDidIt, shortfallSec, suggestedSec } = story;
  if (shortfallSec === null && suggestedSec === null) {
    return `${workloadOf(loop)} kept crashing${why}. Cure the crash, not the wait.`;
  }
  const cure =
    culprit && culpritDidIt
      ? `The real cure is in ${shorten(culprit.name, 80)}.`
      : 'The real cure is to stop the crashes.';
  return `the pod was in ${backOffPhrase(story)}. ${cure}`;
}
