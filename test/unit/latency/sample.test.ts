import path from 'node:path';
import { expect, test } from 'vitest';
import { openPath } from '../../support/run';

const SAMPLE = path.join(import.meta.dirname, '../../../media/sample');

test('the sample run blames the load test’s clean-up, and marks the templated config', async () => {
  const { run } = await openPath(path.join(SAMPLE, 'run'));
  const triage = await run.triage({ sourceRoots: [path.join(SAMPLE, 'workspace')] });
  const [finding, ...more] = triage.findings.filter(({ rule }) => rule === 'api-latency');
  expect(more).toEqual([]);
  expect(finding.facts).toMatchObject({
    earlierTest: 'load',
    causes: {
      volume: 'supported',
      handling: 'supported',
      etcd: 'ruled-out',
      network: 'ruled-out',
      contention: 'ruled-out',
    },
  });
  expect(finding.sources).toMatchObject([
    { file: 'load-tests/huge-service/modules/measurements.yaml', line: 14 },
  ]);
  for (const { query } of finding.queries) {
    expect((await run.records({ query, offset: 0, limit: 1 })).total).toBeGreaterThan(0);
  }
});
