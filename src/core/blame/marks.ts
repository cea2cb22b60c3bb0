import { uniqueBy } from '../model/collections';
import type { Fault } from '../model/faults';
import { monitorName, type Monitor } from '../model/monitors';
import type { SourceHint } from '../model/places';
import { formatSeconds } from '../model/text';
import { quoteTest, type TestLink } from './test-link';
import { measureWait } from './waits';

const MAX_MARKED_TESTS = 50;

/** What to mark in the workspace for one fault, given the tests that it failed and the monitors that ran. */
export function sourceHints(
  { hints: own = [], symptoms = [] }: Fault,
  links: readonly TestLink[],
  ran: ReadonlySet<Monitor | undefined>,
): SourceHint[] {
  const marked = links.slice(0, MAX_MARKED_TESTS);
  const monitors = symptoms.filter((symptom) => symptom.seenBy === 'monitor');
  const hints = marked.map(({ test, traced }): SourceHint => ({
    kind: 'test',
    testId: test.id,
    role: 'failing',
    message:
      monitors[0]?.mark?.(test.status === 'flaky' ? 'Flaked' : 'Failed') ??
      `Cause: ${traced.fault.title}`,
  }));
  for (const { test, culprit } of uniqueBy(marked, (link) => link.culprit?.test)) {
    if (!culprit) continue;
    const message = culprit.changedObject
      ? `This test ${culprit.did}, and so ${quoteTest(test)} failed. The cure is here.`
      : `This test ${culprit.did}, which later failed ${quoteTest(test)}. Check what it does.`;
    hints.push({ kind: 'test', testId: culprit.test.id, role: 'culprit', message });
  }
  for (const { monitor, mark, result = 'fail' } of monitors) {
    if (!mark || ran.has(monitor)) continue;
    hints.push({ kind: 'test-name', name: monitorName(monitor), message: mark(`Would ${result}`) });
  }
  const [first] = marked;
  for (const hint of own) {
    if (hint.kind !== 'script') hints.push(hint);
    else if (first) hints.push({ ...hint, testId: first.test.id });
  }
  return first ? [...hints, ...waitHint(first)] : hints;
}

function waitHint({ test, waited, traced, culprit }: TestLink): SourceHint[] {
  if (!waited) return [];
  const { fault } = traced;
  const { waitSec, shortfallSec, suggestedSec } = measureWait(test, fault);
  const waits = waitSec === null ? 'This gives up' : `This waits ${formatSeconds(waitSec)}`;
  const cure = culprit ? ` The real cure is in ${quoteTest(culprit.test)}.` : '';
  const message =
    shortfallSec === null
      ? `${waits}, but a longer wait is no cure: ${fault.title}.${cure}`
      : `${waits}, which fell ${formatSeconds(shortfallSec)} short: ${fault.title}.${cure}`;
  return [{ kind: 'wait', testId: test.id, waitSec, suggestedSec, message }];
}
