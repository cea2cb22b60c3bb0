import { coldTriage, race } from '../measure.mjs';
import { memory, ratio, size } from '../results.mjs';

export async function measure({ inputs, runs }) {
  const [small, large] = [await inputs.audit(), await inputs.tenfoldAudit()];
  const [once, tenfold] = race(
    { runs, records: [small.records, large.records] },
    () => coldTriage(small.dir),
    () => coldTriage(large.dir),
  );
  return [
    ratio(`Time at ${size(large.bytes)}, against ${size(small.bytes)}`, tenfold, once, 11),
    memory(`Peak memory at ${size(large.bytes)}`, tenfold, 600),
  ];
}
