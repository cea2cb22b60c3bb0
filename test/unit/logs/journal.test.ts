import { afterEach, describe, expect, it, vi } from 'vitest';
import { Flag } from '../../../src/core/model/records';
import { read, readLine } from './read';

const REST = "node-1 systemd[1]: dns.service: Failed with result 'timeout'.";
const MESSAGE = "dns.service: Failed with result 'timeout'.";
const SHORT = `Mar 10 09:00:01 ${REST}`;
const ENTRY = {
  __CURSOR: 's=1',
  __REALTIME_TIMESTAMP: '1773133201250000',
  _HOSTNAME: 'node-1',
  SYSLOG_IDENTIFIER: 'systemd',
  _PID: '1',
  _SYSTEMD_UNIT: 'init.scope',
  UNIT: 'dns.service',
  PRIORITY: '4',
  MESSAGE,
};
const exported = (entry) =>
  Object.entries(entry)
    .map(([key, value]) => `${key}=${value}\n`)
    .join('');
const LOCAL = Flag.noYear | Flag.noZone;

describe('every output mode', () => {
  it.each([
    ['short', SHORT, '2000-03-10T09:00:01.000Z', LOCAL],
    ['short-precise', `Mar 10 09:00:01.250000 ${REST}`, '2000-03-10T09:00:01.250Z', LOCAL],
    ['short-iso', `2026-03-10T10:00:01+0100 ${REST}`, '2026-03-10T09:00:01.000Z', 0],
    [
      'short-iso-precise',
      `2026-03-10T04:00:01.250000-05:00 ${REST}`,
      '2026-03-10T09:00:01.250Z',
      0,
    ],
    ['short-full', `Tue 2026-03-10 10:00:01 CET ${REST}`, '2026-03-10T09:00:01.000Z', 0],
    [
      'short-full in an ambiguous zone',
      `Tue 2026-03-10 17:00:01 CST ${REST}`,
      '2026-03-10T17:00:01.000Z',
      Flag.noZone,
    ],
    ['short-unix', `1773133201.250000 ${REST}`, '2026-03-10T09:00:01.250Z', 0],
    ['short-monotonic', `[  442.148212] ${REST}`, null, 0],
    ['short-delta', `[  442.148212 <    0.003167 >] ${REST}`, null, 0],
    ['short, with spaces after it', `${SHORT}  `, '2000-03-10T09:00:01.000Z', LOCAL],
    ['syslog', `Mar  1 09:00:01 ${REST}`, '2000-03-01T09:00:01.000Z', LOCAL],
    ['json', JSON.stringify(ENTRY), '2026-03-10T09:00:01.250Z', 0],
    ['json-seq', `\x1e${JSON.stringify(ENTRY)}`, '2026-03-10T09:00:01.250Z', 0],
    ['json-pretty', JSON.stringify(ENTRY, null, '\t'), '2026-03-10T09:00:01.250Z', 0],
    ['an indented array', JSON.stringify([ENTRY], null, 2), '2026-03-10T09:00:01.250Z', 0],
    ['export', exported(ENTRY), '2026-03-10T09:00:01.250Z', 0],
  ])('reads %s', async (_, text, iso, flags) => {
    expect(await read(`${text}\n`)).toMatchObject({
      format: 'journal',
      skipped: [],
      records: [
        {
          iso,
          flags,
          node: 'node-1',
          program: 'systemd',
          unit: 'dns.service',
          message: MESSAGE,
          fields: { pid: 1 },
        },
      ],
    });
  });

  it.each([
    ['12月', 12],
    [' 1月', 1],
    ['3월', 3],
    ['déc.', 12],
    ['Mär', 3],
    ['ene', 1],
    ['мая', 5],
    ['okt', 10],
  ])('reads the month %s', async (name, month) => {
    expect((await readLine(`${name} 10 09:00:01 ${REST}`)).time).toBe(
      Date.UTC(2000, month - 1, 10, 9, 0, 1),
    );
  });
});

describe('text journals', () => {
  it('takes the date, the zone and the boots from markers', async () => {
    const id = 'ab'.repeat(16);
    const result = await read(
      [
        '-- Logs begin at Mon 2024-01-01 08:00:00 CET, end at Tue 2026-03-10 11:00:00 CET. --',
        SHORT,
        `-- Boot ${id} --`,
        SHORT,
        '-- Reboot --',
        '-- No entries --',
      ].join('\n'),
    );
    expect(result).toMatchObject({ dates: ['2026-03-10T10:00:00.000Z'], zones: [60], skipped: [] });
    expect(result.records.map(({ line }) => line)).toEqual([2, 4]);
    expect(result.documents.map(({ line, data }) => [line, data.id])).toEqual([
      [3, id],
      [5, null],
    ]);
  });

  it('is a journal below a dated banner only if entries clearly outweigh it', async () => {
    const below = (count) => read(`2026-03-10 09:05:00 collecting\n${`${SHORT}\n`.repeat(count)}`);
    expect([(await below(1)).format, (await below(10)).format]).toEqual(['log', 'journal']);
  });

  it('is a journal with no entries too', async () => {
    expect(await read('-- No entries --\n')).toMatchObject({ format: 'journal', records: [] });
  });

  it("keeps klog's fraction only within the same second", async () => {
    const entry = (clock) =>
      readLine(`Mar 10 09:00:01 node-1 kubelet[7]: E0310 ${clock} 7 a.go:1] lost`);
    expect(await entry('09:00:01.750000')).toMatchObject({
      iso: '2000-03-10T09:00:01.750Z',
      level: 'error',
      message: 'lost',
    });
    expect((await entry('09:00:00.999000')).iso).toBe('2000-03-10T09:00:01.000Z');
  });

  it('learns the year and zone from a program that logs in UTC', async () => {
    expect(
      await read(
        'Jan 01 01:30:00 node-1 containerd[5]: time="2025-12-31T23:30:00.1Z" level=info msg=up\n',
      ),
    ).toMatchObject({
      dates: ['2025-12-31T23:30:00.100Z'],
      zones: [120],
    });
  });

  it("notes the host's zone from an offset", async () => {
    expect((await read(`2026-03-10T10:00:01+0100 ${REST}`)).zones).toEqual([60]);
  });

  it.each([
    ['systemd[1]: Started dns.service - Local DNS.', 'a.log', 'dns.service'],
    ['systemd[1]: Starting getty@tty1.service...', 'a.log', 'getty@tty1.service'],
    ['(dns)[9]: dns.service: Failed to execute /bin/dns', 'a.log', 'dns.service'],
    ['systemd[1]: Started Local DNS.', 'a.log', 'systemd'],
    ['systemd[1]: Started Local DNS.', 'dns.service.log', 'dns.service'],
    ['kubelet[7]: crio.service: not found', 'a.log', 'kubelet.service'],
    ['kube-proxy.daemon[7]: up', 'a.log', 'snap.kube-proxy.daemon.service'],
    ['kernel: oom', 'a.log', 'kernel'],
  ])('gives %s in %s the unit %s', async (rest, path, unit) => {
    expect((await read(`Mar 10 09:00:01 node-1 ${rest}`, path)).records[0].unit).toBe(unit);
  });

  it('joins indented lines, keeps entries with no tag and lists the rest', async () => {
    const { records, skipped } = await read(
      [
        'Mar 10 09:00:01 n app[2]: one',
        `${' '.repeat(26)}  two`,
        'Mar 10 09:00:02 n last message repeated 3 times',
        'Mar 10 09:0',
      ].join('\n'),
    );
    expect(records.map(({ message }) => message)).toEqual([
      'one\n  two',
      'last message repeated 3 times',
    ]);
    expect(skipped).toEqual([{ line: 4, cause: 'not a journal entry' }]);
  });

  it('passes over a prompt and the wrapping of a remote command', async () => {
    const lines = [
      'core@node-1:~$ journalctl',
      'exit code: 0',
      '------ begin stdout ------,',
      SHORT,
      '------ end stdout ------',
    ];
    expect(await read(lines.join('\n'))).toMatchObject({
      format: 'journal',
      skipped: [],
      records: [{ line: 4 }],
    });
  });

  it.each([
    ['systemctl status', `● dns.service\n     Loaded: loaded\n${SHORT}\n${SHORT}`],
    ['a console log', `building\n${SHORT}\ntesting\nFAIL\n`],
  ])('leaves %s a log, so that no line is lost', async (_, text) => {
    const { format, records } = await read(text);
    expect([format, records.length]).toEqual(['log', 4]);
  });
});

describe('structured journals', () => {
  it("reads a message given as bytes, and prefers the program's level", async () => {
    const message = [...Buffer.from('\x1b[31mE0310 09:00:01.250000 7 a.go:1] "Lost" pod="ns/p"')];
    expect(
      await readLine(JSON.stringify({ ...ENTRY, MESSAGE: message, _BOOT_ID: 'b1' })),
    ).toMatchObject({
      level: 'error',
      message: '"Lost" pod="ns/p"',
      fields: { msg: 'Lost', pod: 'ns/p', _BOOT_ID: 'b1' },
    });
  });

  it('saves an entry that is glued to a cut one', async () => {
    const line = JSON.stringify(ENTRY);
    const { records, skipped } = await read(
      [line, line.slice(0, 50) + line, line.slice(0, 50)].join('\n'),
    );
    expect(records.map((record) => [record.line, record.message])).toEqual([
      [1, MESSAGE],
      [2, MESSAGE],
    ]);
    expect(skipped.map((each) => each.line)).toEqual([2, 3]);
  });

  it.each(['\n', '\r\n'])(
    'reads raw export fields across blocks, with %j line ends',
    async (lineEnd) => {
      const { MESSAGE: _, ...others } = ENTRY;
      const text = `${exported(others)}MESSAGE\n\x0a\0\0\0\0\0\0\0one\n\nA=two\n\n${exported(ENTRY)}`;
      const { records, skipped } = await read(text.replaceAll('\n', lineEnd), 'a', 1);
      expect(skipped).toEqual([]);
      expect(records.map(({ line, message }) => [line, message])).toEqual([
        [1, 'one\n\nA=two'],
        [15, MESSAGE],
      ]);
    },
  );

  it('keeps the entries before a raw field that is cut', async () => {
    const { records, skipped } = await read(`${exported(ENTRY)}DATA\n\x20\0\0\0\0\0\0\0short`);
    expect([records.length, skipped]).toEqual([
      1,
      [{ line: 10, cause: 'a journal field that is cut short' }],
    ]);
  });
});

describe('binary journals', () => {
  afterEach(() => vi.unstubAllEnvs());

  it('names the file and the command where there is no journalctl', async () => {
    vi.stubEnv('PATH', import.meta.dirname);
    const { problems } = await read('LPKSHHRH\0\0\0\0', 'a.tar!var/my system.journal.gz');
    expect(problems).toEqual([
      expect.stringMatching(/not installed.*journalctl --file 'my system\.journal' --all -o json/),
    ]);
  });
});
