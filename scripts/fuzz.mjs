// Reruns the property tests with new seeds until one fails or the time is up.
import { randomInt } from 'node:crypto';
import { fail, vitest } from './lib/commands.mjs';
import { installDependencies } from './lib/dependencies.mjs';

const runs = process.env.INQUEST_FUZZ_RUNS ?? '500';
const seconds = Number(process.argv[2] ?? 60);
if (!(seconds > 0)) fail('Usage: npm run fuzz [-- SECONDS]', 2);

installDependencies();
const deadline = Date.now() + seconds * 1000;
let rounds = 0;
do {
  const seed = String(randomInt(2 ** 31));
  console.log(
    `To repeat this round: INQUEST_FUZZ_SEED=${seed} INQUEST_FUZZ_RUNS=${runs} npx vitest run .property.`,
  );
  vitest(['.property.', '--reporter=dot'], { INQUEST_FUZZ_SEED: seed, INQUEST_FUZZ_RUNS: runs });
  rounds++;
} while (Date.now() < deadline);
console.log(`No failure in ${rounds} ${rounds === 1 ? 'round' : 'rounds'} of ${runs} runs.`);
