import { expect, test } from 'vitest';
import { BOOTED, crashLoop, printed } from '../../support/journal-modes';
import { openFiles } from '../../support/run';

const HOUR = 3_600_000;
const exits = [70, 95, 140].map((sec, index) => ({
  time: BOOTED + sec * 1000,
  id: `${index}`.repeat(64),
}));
const iso = (time) => new Date(time).toISOString();
const later = (entries, ms) => entries.map((entry) => ({ ...entry, time: entry.time + ms }));
const kubelet = exits.map(({ time, id }) => ({
  time: time + 800,
  host: 'pine-1',
  tag: 'kubelet',
  pid: 9,
  message: `"SyncLoop (PLEG): event for pod" pod="shop/web-0" event={"Type":"ContainerDied","Data":"${id}"}`,
}));
const terminated = ({ id, time }) => ({
  containerID: `containerd://${id}`,
  finishedAt: iso(time).replace('.000', ''),
});
const pod = (exit) =>
  JSON.stringify({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'web-0', namespace: 'shop', creationTimestamp: iso(BOOTED) },
    status: { containerStatuses: [{ name: 'web', lastState: { terminated: terminated(exit) } }] },
  });
const DATED = { 'dated.log': `${iso(BOOTED)} begun\n` };
const containerLogs = (some) =>
  Object.fromEntries(
    some.map(({ time }, index) => [
      `pods/shop_web-0_${'a'.repeat(32)}/web/${index}.log`,
      `${iso(time)} stderr F gave up\n`,
    ]),
  );

async function firstTime(entries, others) {
  const { store } = await openFiles({ 'kubelet.log': printed(entries), ...DATED, ...others });
  const [first] = await store.find({ file: 'kubelet.log' });
  return [iso(first.time), store.isZoneAssumed('kubelet.log')];
}

test.each([
  ['a status', { 'pod.json': pod(exits[2]) }],
  ['the logs of containers', containerLogs(exits)],
  [
    'kubectl describe',
    {
      'pods.txt': `    Container ID:  containerd://${exits[2].id}\n      Finished:    Tue, 10 Mar 2026 04:02:20 -0500\n`,
    },
  ],
])('a journal in an unmarked zone is aligned by %s', async (_, others) => {
  for (const hours of [1, 0, -5.5]) {
    expect(await firstTime(later(kubelet, hours * HOUR), others)).toEqual([
      '2026-03-10T09:01:10.000Z',
      false,
    ]);
  }
});

test.each([
  ['nothing', {}],
  ['another container', { 'pod.json': pod({ ...exits[2], id: 'f'.repeat(64) }) }],
  ['one exit of a pod, which may fit by chance', containerLogs(exits.slice(0, 1))],
])('beside %s its zone stays an assumption', async (_, others) => {
  expect(await firstTime(later(kubelet, HOUR), others)).toEqual(['2026-03-10T10:01:10.000Z', true]);
});

test('a copy printed in another zone is aligned by its entries, and counts once', async () => {
  const loop = crashLoop({ cycleMs: 7000 });
  const { store, triage } = await openFiles({
    'local.log': printed(later(loop, 2 * HOUR)),
    'utc.log': printed(loop.slice(6), 'short-iso'),
  });
  expect((await store.find({})).map(({ time }) => iso(time).slice(0, 19))).toEqual(
    loop.map(({ time }) => iso(time).slice(0, 19)),
  );
  expect(triage.files[0].assumptions).toContain(
    'Its times give no zone; assumed UTC+02:00, which makes it agree with utc.log.',
  );
});
