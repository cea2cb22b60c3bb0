import path from 'node:path';
import { coldTriage, inTempDir, race, timed, triage } from '../measure.mjs';
import { memory, ratio } from '../results.mjs';

export async function measure({ inputs, runs }) {
  const [few, many] = [await inputs.smallLogs(2000), await inputs.smallLogs(20_000)];
  const pack = () =>
    inTempDir((dir) => timed('tar', ['-cf', path.join(dir, 'all.tar'), '-C', many.dir, '.']));
  const [cold, peer, reopened, tenth] = inTempDir((cacheDir) => {
    triage(many.dir, cacheDir);
    return race(
      { runs, records: [many.records, undefined, many.records, few.records] },
      () => coldTriage(many.dir),
      pack,
      () => triage(many.dir, cacheDir),
      () => coldTriage(few.dir),
    );
  });
  const alike = [await inputs.logsWithOneBanner(3000), await inputs.logsWithOneBanner(300)];
  const [manyAlike, fewAlike] = race(
    { runs, records: alike.map(({ records }) => records) },
    ...alike.map(
      ({ dir }) =>
        () =>
          coldTriage(dir),
    ),
  );
  const count = ({ files }) => files.length.toLocaleString('en');
  return [
    ratio(`${count(many)} five-line logs, against tar -cf`, cold, peer, 8),
    ratio('Reopening them, against cold', reopened, cold, 0.25),
    memory(`Peak memory, ${count(many)} logs`, cold, 300),
    ratio(`${count(many)} logs, against ${count(few)}`, cold, tenth, 12),
    ratio(
      `${count(alike[0])} logs with one banner, against ${count(alike[1])}`,
      manyAlike,
      fewAlike,
      12,
    ),
  ];
}
