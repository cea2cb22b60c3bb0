import { describe, expect, test } from 'vitest';
import { openFiles } from '../../support/run';

// All logs and objects here are made up.
const REFUSAL =
  'A control plane machine needs remediation, but removing this machine could result in etcd quorum loss. Skipping remediation';
const at = (clock: string) => `2026-03-10T${clock}Z`;
const klog = (clock: string, body: string) =>
  `${at(clock)} I0310 ${clock}.000000       1 remediation.go:1] ${body}\n`;
const pairs = (keys, quote = '') =>
  Object.entries(keys)
    .map(([key, value]) => `${quote}${key}${quote}=${JSON.stringify(value)}`)
    .join(' ');

const SPELLINGS = {
  old: (clock, msg, { machine, ...keys }) =>
    klog(
      clock,
      `controllers/KubeadmControlPlane ${pairs({ msg, cluster: 'oak', namespace: 'fleet', UnhealthyMachine: machine, ...keys }, '"').replace(' "UnhealthyMachine"=undefined', '')}`,
    ),
  text: (clock, msg, { machine, ...keys }) =>
    klog(
      clock,
      `"${msg}" ${pairs({ Cluster: 'fleet/oak', reconcileID: clock, ...(machine && { Machine: `fleet/${machine}` }), ...keys })}`,
    ),
  brackets: (clock, msg, keys) =>
    SPELLINGS.text(clock, msg, keys).replace(
      /\[".*?"\]/g,
      (list) => `[${JSON.parse(list).join(' ')}]`,
    ),
  json: (clock, msg, { machine, ...keys }) =>
    `${JSON.stringify({ ts: Date.parse(at(clock)), msg, v: 0, reconcileID: clock, Cluster: { name: 'oak', namespace: 'fleet' }, Machine: machine && { name: machine, namespace: 'fleet' }, ...keys })}\n`,
};

/** One reconcile about Machine m-a. Member `a` is node-a, of Machine m-a. */
function pass(clock, members, { up = '', down = '', refused = true, say = SPELLINGS.text } = {}) {
  const items = (ids) => [...ids].map((id) => `node-${id} (m-${id})`);
  const projection = { healthyMembers: items(up), unhealthyMembers: items(down) };
  return [
    say(clock, 'etcd cluster before remediation', {
      currentMembers: [...members].map((id) => `node-${id}`),
    }),
    up || down
      ? say(clock, 'etcd cluster projected after remediation of m-a', projection)
      : say(clock, "etcd cluster with less of 3 members can't be safely remediated", {}),
    refused ? say(clock, REFUSAL, { machine: 'm-a' }) : '',
  ].join('');
}

function machine(
  id,
  {
    member = 'True',
    since = '09:00:00',
    node = true,
    waiting = false,
    also = {},
    metadata = {},
  } = {},
) {
  const condition = (type, status) => ({ type, status, lastTransitionTime: at(since) });
  const candidate = ['HealthCheckSucceeded', 'OwnerRemediated'].map((t) => condition(t, 'False'));
  return {
    [`m-${id}.json`]: JSON.stringify({
      apiVersion: 'cluster.x-k8s.io/v1beta1',
      kind: 'Machine',
      metadata: {
        name: `m-${id}`,
        namespace: 'fleet',
        labels: { 'cluster.x-k8s.io/control-plane': '' },
        ...metadata,
      },
      spec: { clusterName: 'oak' },
      status: {
        nodeRef: node ? { name: `node-${id}` } : undefined,
        addresses: [{ address: `${id}.oak.test` }],
        conditions: [
          ...Object.entries(also).map(([type, status]) => condition(type, status)),
          ...(node ? [condition('EtcdMemberHealthy', member)] : []),
          ...(waiting ? candidate : []),
        ],
      },
    }),
  };
}

const dumped = (kind, name, status) => ({
  'dump.json': JSON.stringify({
    ...{ apiVersion: 'v1', kind, metadata: { name } },
    status: { conditions: [{ type: 'Ready', status }] },
  }),
});

const etcdLog = (...lines) =>
  lines
    .map(
      ([clock, msg, keys]) =>
        `${JSON.stringify({ level: 'info', ts: at(clock), logger: 'raft', msg, ...keys })}\n`,
    )
    .join('');

async function findings(files) {
  const { triage } = await openFiles(files);
  return triage.findings.filter((finding) => finding.rule === 'etcd-remediation');
}

async function verdict(files) {
  return (await findings(files)).map(({ facts }) => [facts.diagnosis, facts.safeToDelete]);
}

const LEASE = klog('10:00:12', 'failed to renew lease fleet/manager: context deadline exceeded');
const removed = (say?, between = LEASE) =>
  pass('10:00:00', 'abc', { up: 'abc', refused: false, say }) +
  between +
  pass('11:49:00', 'bc', { say });

describe('a member that was already removed', () => {
  test.each(Object.entries(SPELLINGS))('in the %s spelling', async (_, say) => {
    const [finding] = await findings({ 'manager.log': removed(say) });
    expect(finding.facts).toMatchObject({
      cluster: 'oak',
      machine: 'm-a',
      member: 'node-a',
      members: 2,
      quorum: 2,
      refusals: 1,
      diagnosis: 'member-already-removed',
      safeToDelete: true,
      fixedIn: 'v0.3.17',
    });
    expect(finding.summary).toContain('lost its lease');
    expect(finding.nextSteps[0]).toMatch(/^Check the live member list first/);
    expect(finding.unknowns).toEqual([expect.stringContaining('since 10:00:00')]);
  });

  test('a lease whose loss is spelt as one word counts too', async () => {
    const log = removed(undefined, klog('10:00:12', 'leaderelection lost'));
    expect((await findings({ 'manager.log': log }))[0].summary).toContain('lost its lease');
  });

  test("another program's lost lease is not the controller's", async () => {
    const [finding] = await findings({ 'manager.log': removed(undefined, ''), 'other.log': LEASE });
    expect(finding.summary).not.toContain('lease');
  });

  test('a second copy in another envelope adds no refusal', async () => {
    const copy = removed().replace(/^(\S+) /gm, '$1 stderr F ');
    const [finding] = await findings({ 'manager.log': removed(), '0.log': copy });
    expect(finding.facts.refusals).toBe(1);
  });

  test('is not safe once a survivor has become unhealthy', async () => {
    const files = {
      'manager.log': removed(),
      ...machine('b', { member: 'False', since: '11:00:00' }),
    };
    expect(await verdict(files)).toEqual([['rightly-refused', false]]);
  });
});

test('with only the last refusal, neither the cause nor the safety is known', async () => {
  expect(await verdict({ 'manager.log': pass('11:49:00', 'bc') })).toEqual([[null, null]]);
});

test('a Machine that never joined is safe to delete only if the members are shown healthy', async () => {
  const files = {
    'manager.log': pass('10:00:00', 'bc'),
    ...machine('a', { node: false, waiting: true }),
  };
  expect(await verdict(files)).toEqual([['never-joined', null]]);
  expect(await verdict({ ...files, ...machine('b'), ...machine('c') })).toEqual([
    ['never-joined', true],
  ]);
});

describe('evidence newer than the member list', () => {
  const peer = (role, id, more) => ({
    [`${role}-id`]: `${id}000000f`,
    [`${role}-urls`]: [`https://${id}.oak.test:2380`],
    ...more,
  });
  const added = (clock, id, more?) => [clock, 'added member', peer('added-peer', id, more)];
  const gone = (clock, id) => [clock, 'removed member', peer('removed-remote-peer', id)];
  const logOf = (...lines) => ({ 'machines/m-b/etcd.log': etcdLog(...lines) });
  const safe = {
    'manager.log': pass('10:00:00', 'bc'),
    ...machine('a', { node: false, waiting: true }),
    ...machine('b'),
    ...machine('c'),
  };

  test('a Machine that joined since is a member, and is needed for quorum', async () => {
    const { 'm-c.json': _, ...files } = { ...safe, 'manager.log': pass('10:00:00', 'b') };
    const [{ facts }] = await findings({ ...files, ...logOf(added('10:03:00', 'a')) });
    expect(facts).toMatchObject({ member: 'm-a', members: 2, quorum: 2, safeToDelete: false });
  });

  test('members that went with their Machines are not counted, and a crashed pod is down', async () => {
    const [{ facts }] = await findings({
      'manager.log': pass('10:00:00', 'abcde', { up: 'bc', down: 'de' }),
      ...machine('a', { waiting: true }),
      ...machine('b'),
      ...machine('c', { also: { EtcdPodHealthy: 'False' } }),
      ...logOf(gone('10:05:00', 'd'), gone('10:06:00', 'e')),
    });
    expect(facts).toMatchObject({ members: 3, unhealthyMembers: ['node-c'], safeToDelete: false });
  });

  test.each([
    ['a member was added', logOf(added('10:03:00', 'f')), null],
    [
      'a learner was added',
      logOf(added('10:03:00', 'f', { 'added-peer-is-learner': true })),
      false,
    ],
    ['an unknown member was removed', logOf(gone('10:03:00', 'f')), null],
    ['a peer is out of reach', logOf(['10:03:00', 'prober detected unhealthy status']), null],
    [
      'a Machine was made',
      machine('d', { node: false, metadata: { creationTimestamp: at('10:03:00') } }),
      null,
    ],
    ['another Machine got a member', machine('d', { since: '10:03:00' }), null],
    [
      'a survivor is being deleted',
      machine('c', { metadata: { deletionTimestamp: at('10:03:00') } }),
      null,
    ],
    ["a survivor's Node is unwell", machine('c', { also: { NodeHealthy: 'Unknown' } }), null],
    ["a survivor's VM is gone", machine('c', { also: { InfrastructureReady: 'False' } }), null],
    ["a survivor's Node is dumped not ready", dumped('Node', 'node-c', 'Unknown'), null],
    ["a survivor's etcd pod is dumped not ready", dumped('Pod', 'etcd-node-c', 'False'), null],
    ["only the Machine's own Node is not ready", dumped('Node', 'node-a', 'Unknown'), true],
    ["a survivor's etcd stopped", logOf(['10:03:00', 'received signal; shutting down']), null],
    ['a peer went quiet', logOf(['10:03:00', 'peer became inactive']), null],
    [
      'the controller scaled down',
      { 'later.log': SPELLINGS.text('10:03:00', 'Deleting Machine (scale down)', {}) },
      null,
    ],
    ['the dump is older than the refusal', machine('a', { node: false }), null],
    [
      'etcd only replayed an older change',
      logOf(added('09:00:00', 'c'), added('10:03:00', 'c')),
      true,
    ],
  ])('when %s', async (_, newer, safeToDelete) => {
    const [{ facts }] = await findings({ ...safe, ...newer });
    expect(facts.safeToDelete).toBe(safeToDelete);
  });
});

test.each([
  ['oak', null],
  ['elm', true],
])(
  'a Node that is not ready, or an etcd that stops, counts only in its own cluster: %s',
  async (home, safe) => {
    const files = {
      'manager.log': pass('10:00:00', 'bc'),
      ...{ ...machine('a', { node: false, waiting: true }), ...machine('b'), ...machine('c') },
      'clusters/oak/other.log': 'up\n',
      'clusters/elm/other.log': 'up\n',
    };
    const node = { [`clusters/${home}/dump.json`]: dumped('Node', 'node-c', 'False')['dump.json'] };
    const stop = etcdLog(['10:03:00', 'received signal; shutting down']);
    const log = { [`clusters/${home}/nodes/node-c/etcd.log`]: stop };
    expect(await verdict({ ...files, ...node })).toEqual([['never-joined', safe]]);
    expect(await verdict({ ...files, ...log })).toEqual([['never-joined', safe]]);
  },
);

test('one of only two members is rightly refused', async () => {
  const files = { 'manager.log': pass('10:00:00', 'ab'), ...machine('a'), ...machine('b') };
  expect(await verdict(files)).toEqual([['rightly-refused', false]]);
});

test('the name mismatch is needless only when the others are healthy', async () => {
  const log = (up, down) => ({ 'manager.log': pass('10:00:00', 'abc', { up, down }) });
  expect(await verdict(log('bc', 'a'))).toEqual([['name-mismatch', true]]);
  expect(await verdict(log('b', 'ac'))).toEqual([['rightly-refused', false]]);
});

test('a learner holds remediation back', async () => {
  const say = (msg, keys) => SPELLINGS.text('10:00:00', msg, keys);
  const log =
    say('etcd cluster current state', {
      currentMembers: ['node-a', 'node-b', 'node-c', 'name not set yet for member with id 77'],
    }) +
    say('etcd cluster considering removal of etcdMember node-a', {
      healthyMembers: ['node-b (m-b)', 'node-c (m-c)'],
      unhealthyMembers: ['1 member starting (worst case)'],
      totalLearnerMembers: 1,
    }) +
    say(REFUSAL, { machine: 'm-a' });
  expect((await findings({ 'manager.log': log }))[0].facts).toMatchObject({
    diagnosis: 'learner-pending',
    member: 'node-a',
    members: 4,
    quorum: 2,
    safeToDelete: false,
  });
});

describe('quorum', () => {
  const machines = {
    ...machine('a', { member: 'Unknown', waiting: true }),
    ...machine('b', { member: 'Unknown' }),
    ...machine('c'),
  };
  const mismatch = { 'manager.log': pass('09:59:00', 'abc', { up: 'bc', down: 'a' }) };
  const lost = [
    ['10:00:00', 'raft.node: 9ab72b8aca2acf8b lost leader 4e2c8f2e0263c0e at term 2'],
    ['10:02:00', '9ab72b8aca2acf8b is starting a new election at term 2'],
  ];

  test('is lost when most members are down and etcd has no leader', async () => {
    const files = { ...machines, 'machines/m-c/etcd.log': etcdLog(...lost) };
    expect(await verdict(files)).toEqual([['quorum-lost', false]]);
  });

  test("is not lost after an election that was won, or in another cluster's log", async () => {
    const won = [
      '10:02:01',
      'raft.node: 9ab72b8aca2acf8b elected leader 9ab72b8aca2acf8b at term 3',
    ];
    expect(await verdict({ ...machines, 'machines/m-c/etcd.log': etcdLog(...lost, won) })).toEqual(
      [],
    );
    const elsewhere = { ...mismatch, 'machines/m-z/etcd.log': etcdLog(...lost) };
    expect(await verdict(elsewhere)).toEqual([['name-mismatch', true]]);
  });

  test("is probably lost when only the Machines' conditions say so", async () => {
    expect(await findings(machines)).toMatchObject([
      {
        title: expect.stringContaining('probably lost quorum'),
        confidence: { level: 'medium' },
        facts: { diagnosis: 'quorum-lost', safeToDelete: false },
      },
    ]);
  });

  test('of five is lost with three others down, and held with two', async () => {
    const log = (up, down) => ({ 'manager.log': pass('10:00:00', 'abcde', { up, down }) });
    expect(await verdict(log('b', 'cde'))).toEqual([['quorum-lost', false]]);
    const [held] = await findings(log('bc', 'de'));
    expect(held.summary).toContain('The refusal is correct: node-d and node-e are unhealthy');
  });

  test("is lost when a survivor has no leader, but not when only the Machine's own member has none", async () => {
    const withLog = (path) => verdict({ ...mismatch, [path]: etcdLog(...lost) });
    expect(await withLog('machines/m-b/etcd.log')).toEqual([['quorum-lost', false]]);
    const [shown] = await findings({ ...mismatch, 'machines/m-b/etcd.log': etcdLog(...lost) });
    expect(shown.summary).toMatch(/^etcd has no leader; /);
    expect(await withLog('machines/m-a/etcd.log')).toEqual([['name-mismatch', null]]);
    expect(await withLog('etcd.log')).toEqual([['name-mismatch', null]]);
  });

  test.each(Object.entries(SPELLINGS))(
    "is lost by the controller's errors, in the %s spelling",
    async (_, say) => {
      const errors = (err, hour = '12') =>
        ['00', '02']
          .map((minute) => say(`${hour}:${minute}:00`, 'Reconciler error', { err }))
          .join('');
      const after = (err) => verdict({ 'manager.log': removed(say) + errors(err) });
      expect(await after('etcdserver: no leader')).toEqual([['quorum-lost', false]]);
      expect(await after('etcdserver: request timed out')).toEqual([
        ['member-already-removed', null],
      ]);
      const before = errors('etcdserver: no leader', '09');
      expect(await verdict({ 'manager.log': before + removed(say) })).toEqual([
        ['member-already-removed', true],
      ]);
    },
  );

  test("an unhealthy survivor's Machine outweighs a later good report", async () => {
    const files = { ...mismatch, ...machine('c', { member: 'False' }) };
    expect(await verdict(files)).toEqual([['rightly-refused', false]]);
  });
});

describe('a remediation that goes through', () => {
  const done = (clock) =>
    pass(clock, 'abc', { up: 'bc', refused: false }) +
    SPELLINGS.text(clock, 'Remediating unhealthy machine', { machine: 'm-a' });

  test('is no finding', async () => {
    expect(await findings({ 'manager.log': done('10:00:00') })).toEqual([]);
  });

  test('after refusals is a warning with nothing to delete', async () => {
    const log = pass('10:00:00', 'abc', { up: 'b', down: 'c' }) + done('10:05:00');
    expect(await findings({ 'manager.log': log })).toMatchObject([
      { severity: 'warning', facts: { diagnosis: 'rightly-refused', safeToDelete: null } },
    ]);
  });
});

test('explains the remediation test, not another that failed meanwhile', async () => {
  const failed = (name) =>
    `<testcase name="[It] ${name}" time="600"><failure>Timed out after 300s.</failure><system-err>&gt; Enter [It] ${name} - a.go:1 @ 03/10/26 09:58:00
&lt; Exit [It] ${name} - a.go:1 @ 03/10/26 10:08:00 (10m0s)</system-err></testcase>`;
  const { triage } = await openFiles({
    'manager.log': pass('10:00:00', 'abc', { up: 'b', down: 'c' }),
    'junit.xml': `<testsuite>${failed('remediates a machine')}${failed('scales workers')}</testsuite>`,
  });
  const explained = triage.tests.filter((one) => one.findings.includes('etcd-remediation-1'));
  expect(explained.map((one) => one.name)).toEqual(['[It] remediates a machine']);
});
