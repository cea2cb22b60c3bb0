import path from 'node:path';
import { writeAuditWithBodies } from '../cluster-inputs.mjs';
import { GB } from '../inputs/index.mjs';
import { coldTriage, inTempDir, race, Unavailable } from '../measure.mjs';
import { ratio, size } from '../results.mjs';

export async function measure({ inputs, runs, scale, release }) {
  if (!release) throw new Unavailable('name a built checkout with --release');
  const compare = (work, dir) => {
    const [now, before] = race(
      { runs },
      () => coldTriage(dir),
      () => coldTriage(dir, path.join(release, 'dist')),
    );
    return ratio(`Cold triage of ${work}, against the earlier release`, now, before, 1.1);
  };
  const log = `a ${size(GB * scale)} audit log`;
  return [
    compare(log, (await inputs.audit()).dir),
    inTempDir((dir) => {
      writeAuditWithBodies(dir, GB * scale);
      return compare(`${log} with bodies`, dir);
    }),
  ];
}
