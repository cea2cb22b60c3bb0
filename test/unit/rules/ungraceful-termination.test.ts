import { expect, it } from 'vitest';
import { event, klog, openJob, shutdown } from '../../support/prow-run';

const explainedBy = ({ triage }, finding) =>
  triage.tests
    .filter(({ id }) => finding.explains.includes(id))
    .map(({ status }) => status)
    .sort();

const message =
  'Previous pod kube-apiserver-master-0 started at 2026-03-10 09:20:00.45 +0000 UTC did not terminate gracefully';
const complaint = event(100, 'NonGracefulTermination', { message });

it('joins the event and the log line, and explains both tests', async () => {
  const job = await openJob({
    events: [shutdown()[0], complaint],
    logs: { 'master-0-termination.log': [klog(99, message)] },
    tests: {
      'kubelet terminates kube-apiserver gracefully': 'flaky',
      'kubelet terminates kube-apiserver gracefully extended': 'fail',
    },
  });
  const found = job.of('ungraceful-termination');
  expect(found).toMatchObject([
    { severity: 'error', facts: { node: 'master-0', ending: 'cut-short', lastPhase: 'started' } },
  ]);
  expect(explainedBy(job, found[0])).toEqual(['failed', 'flaky']);
});

it.each([
  [0, 'finished'],
  [-900, 'no-shutdown-seen'],
])('takes a whole shutdown at %d s as %s', async (start, ending) => {
  const job = await openJob({ events: [...shutdown('master-0', start), complaint] });
  expect(job.of('ungraceful-termination')).toMatchObject([
    { severity: 'warning', facts: { ending } },
  ]);
});

it('ignores output that only quotes the words', async () => {
  const job = await openJob({
    files: { 'e2e.log': klog(0, 'grep "Previous pod .* did not terminate gracefully"') },
  });
  expect(job.of('ungraceful-termination')).toEqual([]);
});
