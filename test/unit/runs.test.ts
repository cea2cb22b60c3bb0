import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { openPath } from '../support/run';

const root = path.join(import.meta.dirname, '..', 'runs');
const cases = ['recorded', 'made-up'].flatMap((set) =>
  readdirSync(path.join(root, set)).map((name) => path.join(set, name)),
);
const holds = (text) => (word) =>
  [word].flat().some((one) => text.toLowerCase().includes(one.toLowerCase()));

test.each(cases)('%s', async (name) => {
  const folder = path.join(root, name);
  const expected = JSON.parse(readFileSync(path.join(folder, 'expected.json'), 'utf8'));
  const run = readdirSync(folder).find((file) => file.startsWith('run'));
  const { triage } = await openPath(path.join(folder, run));
  const chain = (id) =>
    triage.findings
      .filter((finding) => finding.id === id)
      .flatMap(({ title, summary, causedBy }) => [title, summary, ...causedBy.flatMap(chain)]);

  expect(triage.verdict.outcome).toBe(expected.outcome);
  if (expected.outcome === 'passed') {
    expect(triage.findings.filter(({ severity }) => severity !== 'info')).toEqual([]);
  }
  for (const { name, causeHas, causeLacks = [], culprit } of expected.tests) {
    const failed = triage.tests.find((each) => each.status === 'failed' && holds(each.name)(name));
    const cause = failed.causes.find(({ confidence }) => confidence !== 'low');
    const told = chain(cause?.finding).join('\n');
    if (causeHas === null) expect(told, name).toBe('');
    expect(causeHas?.filter((word) => !holds(told)(word)) ?? [], `${name}: ${told}`).toEqual([]);
    expect(causeLacks.filter(holds(told)), name).toEqual([]);
    expect(cause?.culpritTest ?? null, name).toEqual(
      culprit ? expect.stringContaining(culprit) : null,
    );
  }
});
