import { describe, expect, test } from 'vitest';
import { inquestJson, sample, triage } from './support';

describe.each([
  [
    'audit/openshift-4.12-request-bodies.log',
    100,
    { ResponseComplete: 92, ResponseStarted: 8 },
    { 101: 2, 200: 72, 201: 15, 403: 4, 404: 3, 409: 4 },
  ],
  ['audit/kubernetes-2017-demo.log', 37, { ResponseComplete: 37 }, { 200: 26, 403: 11 }],
  ['audit/rbac-tool-01.json', 3, { ResponseComplete: 3 }, { 201: 3 }],
  ['audit/config-update.yaml', 1, { ResponseComplete: 1 }, { 200: 1 }],
  ['audit/deployment-scale-subresource.json', 1, { ResponseComplete: 1 }, { 200: 1 }],
  [
    'shutdown-recording/audit.log',
    862,
    null,
    { 200: 222, 201: 453, 404: 146, 429: 7, 500: 33, 504: 1 },
  ],
])('%s', (file, records, stages, codes) => {
  test('is read whole', () => {
    const { files } = triage(sample('kubernetes', file));
    expect(files).toMatchObject([{ format: 'audit', records, skippedLines: 0, problems: [] }]);
  });

  test('has its stages and codes', () => {
    expect(counts(file, 'source:audit', 'code')).toEqual(codes);
    if (stages) expect(counts(file, 'source:audit', 'stage')).toEqual(stages);
  });
});

test('every 500 in the shutdown recording is a readiness probe', () => {
  expect(counts('shutdown-recording', 'source:audit code:500', 'path')).toEqual({ '/readyz': 33 });
});

test('the client log of the shutdown recording is not an audit log', () => {
  expect(counts('shutdown-recording', 'source:audit', 'file')).toEqual({ 'audit.log': 862 });
});

function counts(run, query, field) {
  const { groups } = inquestJson('query', sample('kubernetes', run), query, '--count-by', field);
  return Object.fromEntries(groups.map(({ value, count }) => [value, count]));
}
