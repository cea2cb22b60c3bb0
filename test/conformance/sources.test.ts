import { expect, it } from 'vitest';
import { sample, triage } from './support';

function marksOf(name) {
  const { findings } = triage(
    sample('workloads', name, 'run'),
    '--source',
    sample('workloads', name, 'src'),
  );
  const { sources } = findings.find(({ rule }) => rule === 'crash-loop');
  return sources.map(({ kind, file, line, fix }) => [kind, file, line, fix?.newText]);
}

it('marks the victim, the culprit and the wait, with a fix on its constant', () => {
  const file = 'integration/validation.py';
  expect(marksOf('san-mismatch-outlasts-wait')).toEqual([
    ['test', file, 27, undefined],
    ['test', file, 13, undefined],
    ['wait', file, 29, undefined],
    ['wait', file, 6, '10 * 60'],
  ]);
});

it('marks the wait in a script, with no fix for a pod that would never have come up', () => {
  expect(marksOf('oom-not-api').filter(([kind]) => kind === 'wait')).toEqual([
    ['wait', 'hack/smoke.sh', 10, undefined],
    ['wait', 'hack/smoke.sh', 5, undefined],
  ]);
});
