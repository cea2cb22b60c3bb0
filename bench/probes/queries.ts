// Opens a run and prints the milliseconds that each query took. None is asked twice.
import { openRun } from '../../src/core';

const FIELDS = ['user', 'resource', 'namespace', 'code', 'verb', 'agent', 'node'];
const FILTERS = [
  ...['verb:get', 'verb:watch', 'code:5xx', 'code:404', '-code:200', 'duration:>0.5s'],
  ...['resource:pods', 'resource:secrets verb:list', 'namespace:openshift-etcd*', 'name:dns-1*'],
  ...['user:system:node:*', 'verb:create OR verb:delete', 'stage:ResponseStarted'],
];
const SCOPES = ['source:audit', 'node:master-1', '-resource:leases'];

async function main(path: string, cacheDir: string): Promise<void> {
  const run = await openRun(path, { cacheDir });
  const { range } = await run.triage({});
  if (!range) throw new Error(`${path} has no records`);
  const kinds = {
    'Field filter, counting its matches': (query: string) =>
      run.records({ query, offset: 0, limit: 0 }),
    'Field filter and first page': (query: string) => run.records({ query, offset: 0, limit: 100 }),
    'Count by field': (query: string, turn: number) =>
      run.countBy({ query, field: FIELDS[turn % FIELDS.length]!, limit: 50 }),
    'Count by field with time ranges': (query: string, turn: number) =>
      run.countBy({ query, field: FIELDS[turn % FIELDS.length]!, limit: 50, withRanges: true }),
    Histogram: (query: string) => run.histogram({ query, range, buckets: 300, splitBy: 'status' }),
  };
  const timings: Record<string, number[]> = {};
  for (const [kind, ask] of Object.entries(kinds)) {
    // A term that excludes nothing keeps one kind from reusing the matches of another.
    const unique = `-verb:unused${Object.keys(timings).length}`;
    const queries = SCOPES.flatMap((scope) => FILTERS.map((f) => `${scope} (${f}) ${unique}`));
    const times: number[] = (timings[kind] = []);
    for (const [turn, query] of queries.entries()) {
      const started = performance.now();
      await ask(query, turn);
      times.push(performance.now() - started);
    }
  }
  await run.close();
  console.log(JSON.stringify(timings));
}

void main(process.argv[2]!, process.argv[3]!);
