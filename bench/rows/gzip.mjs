import { coldTriage, race } from '../measure.mjs';
import { duckdb } from '../peers/index.mjs';
import { memory, ratio, size } from '../results.mjs';

export async function measure({ inputs, runs }) {
  const { dir, files, bytes, records } = await inputs.gzippedAudit();
  const [cold, peer] = race(
    { runs, records },
    () => coldTriage(dir),
    () => duckdb(files),
  );
  const work = `${size(bytes)} of audit log in ${files.length} .gz files`;
  return [
    ratio(`${work}, against DuckDB`, cold, peer, 0.7),
    memory(`Peak memory, ${work}`, cold, 400),
  ];
}
