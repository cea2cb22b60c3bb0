import { readdirSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { sample, triage } from './support';

// The scorer lies beside the samples, and is the one judge of their answers.
const { judge } = await import(pathToFileURL(sample('..', 'score.mjs')).href);

const cases = readdirSync(sample('triage'), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name);

it.each(cases)('%s scores all right', (name) => {
  const run = readdirSync(sample('triage', name)).find((file) => /^run(\.|$)/.test(file));
  const expected = JSON.parse(readFileSync(sample('triage', name, 'expected.json'), 'utf8'));
  const rows = judge(triage(sample('triage', name, run)), expected);
  expect(rows).not.toHaveLength(0);
  expect(rows.filter(({ verdict }) => verdict !== 'right')).toEqual([]);
});
