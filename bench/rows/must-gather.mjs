import { coldTriage, inTempDir, race, timed, Unavailable } from '../measure.mjs';
import { memory, ratio } from '../results.mjs';

export function measure({ mustGather, runs }) {
  if (!mustGather) throw new Unavailable('name an archive with --must-gather');
  const extract = () => inTempDir((dir) => timed('tar', ['-xf', mustGather, '-C', dir]));
  const [cold, peer] = race({ runs }, () => coldTriage(mustGather), extract);
  return [
    ratio('A must-gather archive, against tar -xf', cold, peer, 4),
    memory('Peak memory, must-gather', cold, 400),
  ];
}
