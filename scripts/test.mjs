// Runs every check, and goes on after a failure so that one run shows all that is wrong.
import { spawnSync } from 'node:child_process';
import { fail, root } from './lib/commands.mjs';
import { installDependencies } from './lib/dependencies.mjs';

const checks = [
  'lint',
  'types',
  'imports',
  'test:unit',
  'test:window',
  'test:window -- --installed',
];

installDependencies();
const failed = checks.filter((check) => {
  console.log(`\n== npm run ${check}`);
  return (
    spawnSync(`npm run -s ${check}`, { cwd: root, shell: true, stdio: 'inherit' }).status !== 0
  );
});
if (failed.length > 0) fail(`\nFailed: ${failed.map((check) => `npm run ${check}`).join('; ')}`);
console.log('\nEvery check passed.');
