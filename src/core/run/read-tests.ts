import type { Cluster } from '../cluster';
import { oncePerRun } from '../cluster/once';
import type { Job, Problem } from '../model/files';
import type { Verdict } from '../model/tests';
import type { Store } from '../store/store';
import { collectTests } from '../tests';
import { Footprints } from '../tests/footprint';
import { concludeJob } from '../tests/jobs';
import { guarded } from './find-faults';

const NO_VERDICT: Verdict = {
  outcome: 'unknown',
  grounds: 'The job’s steps could not be read.',
  cutFiles: [],
};

/** The tests with their output, which footprints need and the cached analysis does not keep. */
export const readTests = oncePerRun(
  async ({ store, cluster, job }: { store: Store; cluster: Cluster; job: Job }) => {
    const problems: Problem[] = [];
    const found = await guarded('Collecting tests', problems, [], () => collectTests(store));
    const { tests, verdict } = await guarded(
      'Reading the job’s steps',
      problems,
      { tests: found, verdict: NO_VERDICT },
      () => concludeJob(store, job, found),
    );
    return { tests, verdict, footprints: new Footprints(tests, cluster), problems };
  },
);
