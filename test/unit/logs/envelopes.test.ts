import { describe, expect, it } from 'vitest';
import { logFormats } from '../../../src/core/formats/log';
import { Flag } from '../../../src/core/model/records';
import { read, readLine } from './read';

const KLOG = 'W0310 09:00:01.250000       7 sync.go:12] cache is stale';
const docker = (log, stream = 'stderr') =>
  JSON.stringify({ log, stream, time: '2026-03-10T09:00:01.250000001Z' });
const messages = async (lines) =>
  (await read(lines.join('\n'))).records.map(({ line, message }) => [line, message]);

describe('envelopes', () => {
  it.each([
    ['docker', docker(`${KLOG}\n`)],
    [
      'docker with its keys reordered',
      JSON.stringify({ time: '2026-03-10T09:00:01.25Z', stream: 'stderr', log: `${KLOG}\n` }),
    ],
    ['CRI', `2026-03-10T09:00:01.250000001Z stderr F ${KLOG}`],
    ['CRI with seven digits and more tags', `2026-03-10T09:00:01.2500001Z stderr F:x ${KLOG}`],
    ['kubectl --timestamps', `2026-03-10T10:00:01.250000000+01:00 ${KLOG}`],
    ['kubectl --prefix', `[pod/web-0/app] 2026-03-10T09:00:01.250000000Z ${KLOG}`],
    ['GitHub Actions', `\ufeff2026-03-10T09:00:01.2500000Z ${KLOG}`],
    ['gh run view', `e2e (kind)\tRun tests\t2026-03-10T09:00:01.2500000Z ${KLOG}`],
    ['Jenkins with a job label', `[2026-03-10T09:00:01.250Z] [validate] ${KLOG}`],
    [
      'a Jenkins note and colour',
      `\x1b[8mha:AAA/+=\x1b[0m[2026-03-10T09:00:01.250Z] \x1b[33m${KLOG}\x1b[0m`,
    ],
  ])('takes off %s', async (_, line) => {
    expect(await readLine(line)).toMatchObject({
      iso: '2026-03-10T09:00:01.250Z',
      flags: 0,
      level: 'warning',
      message: 'cache is stale',
      fields: { caller: 'sync.go:12', pid: 7 },
    });
  });

  it.each([
    '[FAILED] no pods',
    '[sig-node] Pods',
    '[kubelet-check] not healthy',
    '[It] works',
    '    Ready:  False',
  ])('leaves %s whole', async (text) => {
    expect((await readLine(`[2026-03-10T09:00:01.250Z] ${text}`)).message).toBe(text);
  });

  it('reads juju, whose machines are nodes and whose units are not', async () => {
    const { records } = await read(
      'machine-2: 2026-03-10 09:00:01 WARNING juju.worker lost\nunit-etcd-0: 09:00:05 INFO unit.etcd ready\n',
    );
    expect(records.map(({ node, program, level, iso }) => [node, program, level, iso])).toEqual([
      ['machine-2', 'machine-2', 'warning', '2026-03-10T09:00:01.000Z'],
      [undefined, 'unit-etcd-0', 'info', '2026-03-10T09:00:05.000Z'],
    ]);
  });

  it('gives lines the pod of their prefix or of their cluster-info section', async () => {
    const { records } = await read(
      [
        '[pod/web-0/app] ready',
        '==== START logs for container etcd of pod kube-system/etcd-cp-1 ====',
        'serving',
        '==== END logs for container etcd of pod kube-system/etcd-cp-1 ====',
        'after',
      ].join('\n'),
    );
    expect(records[0]).toMatchObject({ pod: 'web-0', container: 'app', message: 'ready' });
    expect(records[2]).toMatchObject({
      namespace: 'kube-system',
      pod: 'etcd-cp-1',
      container: 'etcd',
      node: 'cp-1',
    });
    expect(records[4].pod).toBeUndefined();
  });

  it('keeps what a carriage return drew last', async () => {
    expect((await readLine('10%\r50%\rdone')).message).toBe('done');
  });
});

describe('fragments', () => {
  const cri = (rest) => `2026-03-10T09:00:01.25Z ${rest}`;

  it('joins docker fragments', async () => {
    expect(await messages([docker('one '), docker('line\n'), docker('unfinished')])).toEqual([
      [1, 'one line'],
      [3, 'unfinished'],
    ]);
  });

  it('joins a stream across lines of the other', async () => {
    const lines = [
      'stdout P a',
      'stderr P x',
      'stdout P b',
      'stderr F y',
      'stdout F  c',
      'stdout F next',
    ];
    expect(await messages(lines.map(cri))).toEqual([
      [1, 'ab c'],
      [2, 'xy'],
      [6, 'next'],
    ]);
  });

  it('joins bytes where the cut falls inside a character', async () => {
    const bytes = Buffer.from(
      `${cri('stdout P 5 \xe2\x82')}\n${cri('stdout F \xac each')}\n`,
      'latin1',
    );
    expect((await read(bytes)).records.map(({ message }) => message)).toEqual(['5 € each']);
  });
});

describe('times', () => {
  it('dates a dump by its own stamps, not by when CI printed it', async () => {
    expect(
      await readLine('2026-01-01T00:10:00.0000000Z E1231 23:58:00.000000 1 a.go:1] lost'),
    ).toMatchObject({
      iso: '2025-12-31T23:58:00.000Z',
      flags: Flag.noZone,
    });
  });

  it.each(['11:00:01', '04:00:01'])(
    'keeps the CI time of a live line whose local clock says %s',
    async (clock) => {
      expect(
        await readLine(`[2026-03-10T09:00:01.300Z] I0310 ${clock}.250000 1 a.go:1] now`),
      ).toMatchObject({
        iso: '2026-03-10T09:00:01.300Z',
        flags: 0,
      });
    },
  );

  it('notes the zone that most lines show', async () => {
    const line = (clock) => `2026-03-10T09:00:01.250000000Z I0310 ${clock}.249000 1 a.go:1] x\n`;
    expect(
      (await read(line('08:00:01') + line('14:30:01') + line('14:30:01') + line('14:30:01'))).zones,
    ).toEqual([330]);
  });

  it('borrows the time of the line before, if there is one', async () => {
    const { records } = await read(`first\n${KLOG}\n\nlast\n`);
    expect(records.map(({ line, iso, flags }) => [line, iso, flags])).toEqual([
      [1, null, 0],
      [2, '2000-03-10T09:00:01.250Z', Flag.noYear | Flag.noZone],
      [4, '2000-03-10T09:00:01.250Z', Flag.noYear | Flag.noZone | Flag.borrowedTime],
    ]);
  });

  it('dates bare clocks from a dated line, across midnight', async () => {
    const { records } = await read(
      '23:59:50 start\n23:59:58 2026-03-10 23:59:58 INFO dated\n00:00:07 end\n',
    );
    expect(records.map(({ iso }) => iso)).toEqual([
      '2026-03-10T23:59:50.000Z',
      '2026-03-10T23:59:58.000Z',
      '2026-03-11T00:00:07.000Z',
    ]);
    expect((await readLine('23:59:50 start')).iso).toBeNull();
  });
});

describe('splitting a large file', () => {
  it.each([
    [KLOG, true],
    [`2026-03-10T09:00:01.25Z stderr F ${KLOG}`, true],
    ['2026-03-10T09:00:01.25Z stderr F the rest of a cut line', false],
    ['Trace[12]: [1s] END', false],
    ['\tmain.go:12 +0x1d', false],
  ])('may start at %s: %s', (line, expected) => {
    expect(logFormats[0].startsRecord(line)).toBe(expected);
  });
});
