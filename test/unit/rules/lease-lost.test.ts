import { expect, test } from 'vitest';
import {
  apiRestart,
  at,
  cri,
  findingsOf,
  journal,
  klog,
  losesLease,
  podLog,
  REFUSED,
} from '../../support/pod-lines';

const scheduler = (level, time, text) => journal(time, 'kube-scheduler', klog(level, time, text));

test('ties a unit to the outage, in the newer spelling too', async () => {
  const log =
    scheduler(
      'E',
      28,
      `"Error retrieving lease lock" err=${JSON.stringify(REFUSED)} lock="kube-system/kube-scheduler"`,
    ) +
    scheduler('I', 30, '"Failed to renew lease" lock="kube-system/kube-scheduler"') +
    scheduler('E', 30, '"Leaderelection lost"');
  const files = { 'api.log': apiRestart(20, 32), 'kube-scheduler.service.log': log };
  expect(await findingsOf('lease-lost', files)).toMatchObject([
    {
      causedBy: ['api-outage-1'],
      facts: {
        losses: [{ unit: 'kube-scheduler.service', lease: 'kube-system/kube-scheduler' }],
      },
    },
  ]);
});

test('ignores an operator that quotes another’s log', async () => {
  const quote = `Event(v1.ObjectReference{Kind:"Deployment"}): Degraded: "E0105 error retrieving resource lock a/b: ${REFUSED} F0105 leaderelection lost"`;
  expect(await findingsOf('lease-lost', { [podLog(0)]: cri('I', 30, quote) })).toEqual([]);
});

test('does not blame an outage that was survived', async () => {
  const survived = cri('E', 25, `error retrieving resource lock shop/web: ${REFUSED}`);
  const log = survived + losesLease(100, 'etcdserver: request timed out');
  expect(
    await findingsOf('lease-lost', { 'api.log': apiRestart(20, 28), [podLog(0)]: log }),
  ).toMatchObject([{ causedBy: [], facts: { cause: 'lease-lost' } }]);
});

test('ignores a lease given up at shutdown', async () => {
  const log = scheduler('I', 29, 'Received SIGTERM') + scheduler('W', 30, 'leader election lost');
  expect(await findingsOf('lease-lost', { 'journal.log': log })).toEqual([]);
});

test('a static pod’s sidecar loses its lease under its own name', async () => {
  const titleIn = async (container) => {
    const file = `pods/kube-system_kube-scheduler-node-1_0a1b2c3d/${container}/0.log`;
    return (await findingsOf('lease-lost', { [file]: losesLease(30) }))[0].title;
  };
  expect(await titleIn('cert-recovery')).toMatch(/^cert-recovery lost its lease/);
  expect(await titleIn('kube-scheduler')).toMatch(/^kube-scheduler\S* lost its lease/);
});

const loses = (time, lease) =>
  cri('E', time - 2, `error retrieving resource lock shop/${lease}: ${REFUSED}`) +
  cri('F', time, 'leaderelection lost');
const logOf = (name) => `pods/shop_${name}_0a1b2c3d/app/0.log`;

test('losses within a minute are one finding, dated by the first and the last', async () => {
  const files = { [logOf('a')]: loses(30, 'a'), [logOf('b')]: loses(55, 'b') };
  expect(await findingsOf('lease-lost', files)).toMatchObject([
    { summary: expect.stringContaining('between 10:00:30 and 10:00:55') },
  ]);
});

test('a unit’s restart loop is the effect of the lease that it lost', async () => {
  const unit = (time, text) => journal(time, 'systemd', `kube-scheduler.service: ${text}`);
  const crashes = [20, 40, 60, 80].map(
    (time, index) =>
      scheduler('E', time - 2, `error retrieving resource lock a/b: ${REFUSED}`) +
      scheduler('F', time, 'leaderelection lost') +
      unit(time, 'Main process exited, code=exited, status=1/FAILURE') +
      unit(time, "Failed with result 'exit-code'.") +
      unit(time + 1, `Scheduled restart job, restart counter is at ${index + 1}.`) +
      journal(time + 1, 'systemd', 'Started kube-scheduler.service - Daemon.'),
  );
  const [loop] = await findingsOf('restart-loop', {
    'kube-scheduler.service.log': crashes.join(''),
  });
  expect(loop.causedBy).toContain('lease-lost-1');
});

test('every one of 400 losses is counted', async () => {
  const log = Array.from({ length: 400 }, (_, n) => loses(10 + n * 120, 'a')).join('');
  const found = await findingsOf('lease-lost', { [logOf('a')]: log });
  expect(found.flatMap(({ facts }) => facts.losses)).toHaveLength(400);
});

test('losses while OpenShift is installed are one piece of background', async () => {
  const version = {
    apiVersion: 'config.openshift.io/v1',
    kind: 'ClusterVersion',
    metadata: { name: 'version' },
    status: { history: [{ startedTime: at(0), completionTime: at(1200), state: 'Completed' }] },
  };
  const files = {
    'version.json': JSON.stringify(version, null, 2),
    [logOf('a')]: loses(30, 'a') + loses(5000, 'a'),
    [logOf('b')]: loses(900, 'b'),
  };
  expect(await findingsOf('lease-lost', files)).toMatchObject([
    { severity: 'warning', facts: { losses: [{ time: at(5000) }] } },
    { severity: 'info', facts: { losses: [{ time: at(30) }, { time: at(900) }] } },
  ]);
});
