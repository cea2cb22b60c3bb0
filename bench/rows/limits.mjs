import path from 'node:path';
import { inquest, inTempDir, race, timed } from '../measure.mjs';
import { memory } from '../results.mjs';

/** One more than `LIMITS.members`. */
const FILES = 200_001;

export async function measure({ inputs, runs }) {
  const { dir } = await inputs.oneLineLogs(FILES);
  return inTempDir((scratch) => {
    const archive = path.join(scratch, 'all.tar.gz');
    timed('tar', ['-czf', archive, '-C', dir, '.']);
    return Object.entries({ 'a folder': dir, 'an archive': archive }).flatMap(([kind, run]) => {
      const [refusal] = race({ runs }, () => refuse(run));
      const work = `Refusing ${kind} of ${FILES.toLocaleString('en')} files`;
      return [
        { work, measured: '', value: refusal.seconds, limit: 10, unit: ' s' },
        memory(`Peak memory, ${work.toLowerCase()}`, refusal, 400),
      ];
    });
  });
}

function refuse(run) {
  const result = inTempDir((cacheDir) =>
    inquest(['triage', run, '--cache-dir', cacheDir], { exitCodes: [2] }),
  );
  if (!result.stderr.includes('the limit')) throw new Error(result.stderr);
  return result;
}
