import { inquest, inTempDir, race, triage } from '../measure.mjs';
import { ripgrep } from '../peers/index.mjs';
import { ratio, size } from '../results.mjs';

/** One that some lines hold, and one that none does. */
const PHRASES = ['TooManyRequests', 'connection refused'];

export async function measure({ inputs, runs }) {
  const { dir, files, bytes } = await inputs.audit();
  return inTempDir((cacheDir) => {
    triage(dir, cacheDir);
    const search = (phrase) => {
      const result = inquest([
        'query',
        dir,
        `"${phrase}"`,
        '--format',
        'json',
        '--cache-dir',
        cacheDir,
      ]);
      return { ...result, records: JSON.parse(result.stdout).total };
    };
    return PHRASES.map((phrase) => {
      const { records } = ripgrep(phrase, files[0]);
      const [ours, peer] = race(
        { runs, records },
        () => search(phrase),
        () => ripgrep(phrase, files[0]),
      );
      return ratio(`"${phrase}" in an indexed ${size(bytes)}, against rg -i`, ours, peer, 2.5);
    });
  });
}
