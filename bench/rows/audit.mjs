import { coldTriage, inTempDir, race, triage } from '../measure.mjs';
import { duckdb } from '../peers/index.mjs';
import { memory, ratio, size } from '../results.mjs';

export async function measure({ inputs, runs }) {
  const { dir, files, bytes, records } = await inputs.audit();
  const [cold, peer, reopened] = inTempDir((cacheDir) => {
    triage(dir, cacheDir);
    return race(
      { runs, records },
      () => coldTriage(dir),
      () => duckdb(files),
      () => triage(dir, cacheDir),
    );
  });
  return [
    ratio(`Cold triage of a ${size(bytes)} audit log, against DuckDB`, cold, peer, 0.55),
    ratio('Reopening it, against cold', reopened, cold, 0.2),
    memory(`Peak memory at ${size(bytes)}`, cold, 400),
  ];
}
