import path from 'node:path';
import { writeLargeCluster } from '../cluster-inputs.mjs';
import { coldTriage, inTempDir, race } from '../measure.mjs';
import { memory, ratio } from '../results.mjs';

export function measure({ runs, scale }) {
  const nodes = Math.ceil(500 * scale) * 10;
  return inTempDir((dir) => {
    const [small, large] = ['small', 'large'].map((name) => path.join(dir, name));
    const records = [writeLargeCluster(small, nodes / 10), writeLargeCluster(large, nodes)];
    const [tenth, whole] = race(
      { runs, records },
      () => coldTriage(small),
      () => coldTriage(large),
    );
    const cluster = `${nodes.toLocaleString('en')} nodes with their pods and Events`;
    return [
      ratio(`Cold triage of ${cluster}, against a tenth of it`, whole, tenth, 12),
      memory(`Peak memory, ${cluster}`, whole, 1500),
    ];
  });
}
