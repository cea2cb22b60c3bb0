// Marks every test of a report, and the timeout of one in a hundred. Prints the CPU seconds.
import { readFileSync } from 'node:fs';
import { locateHints } from '../../src/core/sources';

async function main([root, namesFile]) {
  const names = JSON.parse(readFileSync(namesFile, 'utf8'));
  const tests = names.map((name, n) => ({ id: `t${n}`, name, kind: 'test', citedSources: [] }));
  const hints = tests.map(({ id }) => ({ kind: 'test', testId: id, role: 'failing', message: '' }));
  const timedOut = tests.filter((_, n) => n % 100 === 0);
  for (const { id } of timedOut) {
    hints.push({ kind: 'wait', testId: id, waitSec: 120, suggestedSec: null, message: '' });
  }
  const { all } = await locateHints({ roots: [root] }, [{ id: 'all', explains: [], hints }], tests);
  const { user, system } = process.cpuUsage();
  console.log(
    JSON.stringify({ seconds: (user + system) / 1e6, missing: hints.length - all.length }),
  );
}

void main(process.argv.slice(2));
