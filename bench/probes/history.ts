// Reopens an indexed run and prints the milliseconds that each pod's history took.
import { openRun } from '../../src/core';

const WRITES_PER_POD = 20;

async function main(path: string, cacheDir: string, names: string[]): Promise<void> {
  // Analysing would work out much of the answer beforehand, so the run is opened a second time.
  const first = await openRun(path, { cacheDir });
  await first.triage({});
  await first.close();
  const run = await openRun(path, { cacheDir });
  await run.triage({});
  const times: number[] = [];
  for (const name of names) {
    const started = performance.now();
    const { objects } = await run.object({ kind: 'pod', name });
    times.push(performance.now() - started);
    const found = objects[0]?.detail?.revisions.length;
    if (found !== WRITES_PER_POD) throw new Error(`${name} has ${found} revisions`);
  }
  await run.close();
  console.log(JSON.stringify(times));
}

void main(process.argv[2]!, process.argv[3]!, process.argv.slice(4));
