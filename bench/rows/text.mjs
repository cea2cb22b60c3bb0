import { coldTriage, race } from '../measure.mjs';
import { lnav } from '../peers/index.mjs';
import { memory, ratio, size } from '../results.mjs';

export async function measure({ inputs, runs }) {
  const results = [];
  for (const kind of ['journal', 'klog']) {
    const { dir, files, bytes, records } = await inputs[kind]();
    const [cold, peer] = race(
      { runs, records },
      () => coldTriage(dir),
      () => lnav(files[0]),
    );
    const work = `${size(bytes)} of ${kind} text`;
    results.push(
      ratio(`${work}, against lnav`, cold, peer, 0.7),
      memory(`Peak memory, ${work}`, cold, 400),
    );
  }
  return results;
}
