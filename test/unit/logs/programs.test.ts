import { describe, expect, it } from 'vitest';
import { read, readLine } from './read';

const HEADER = 'E0310 09:00:01.250000       7 sync.go:12] ';
const AT = '2026-03-10T09:00:01.250Z';
const YEARLESS = '2000-03-10T09:00:01.250Z';

describe('headers', () => {
  it.each([
    ['klog', `${HEADER}went wrong`, YEARLESS, 'error', 'went wrong'],
    ['klog under Ginkgo', `  ${HEADER}went wrong`, YEARLESS, 'error', 'went wrong'],
    [
      'klog JSON',
      '{"ts":1773133201250.0,"caller":"a.go:1","msg":"ok","v":0,"n":3}',
      AT,
      'info',
      'ok n=3',
    ],
    [
      'a klog JSON error',
      '{"ts":1773133201250.0,"caller":"a.go:1","msg":"no","err":"x"}',
      AT,
      'error',
      'no err="x"',
    ],
    ['zap in seconds', '{"level":"warn","ts":1773133201.25,"msg":"slow"}', AT, 'warning', 'slow'],
    [
      'zap with an offset',
      '{"o":{"level":"error"},"level":"info","ts":"2026-03-10T11:00:01.250+0200","msg":"a"}',
      AT,
      'info',
      'a o={"level":"error"}',
    ],
    [
      'the zap console',
      '2026-03-10T09:00:01.250Z\tERROR\tsetup\tmain.go:9\tno luck\t{"try": 2}',
      AT,
      'error',
      'no luck try=2 logger="setup"',
    ],
    ['the old zap console', '1.77313320125e+09\tINFO\tstarting up', AT, 'info', 'starting up'],
    [
      'logfmt',
      'time="2026-03-10T09:00:01.25Z" level=warning msg="a \\"b\\"" id=c',
      AT,
      'warning',
      'a "b" id="c"',
    ],
    [
      'logfmt, level first',
      'level=error ts=2026-03-10T09:00:01.250Z msg=down',
      AT,
      'error',
      'down',
    ],
    [
      'capnslog',
      '2026-03-10 09:00:01.250000 C | etcdmain: no quorum',
      AT,
      'fatal',
      'etcdmain: no quorum',
    ],
    ["Go's log", '2026/03/10 09:00:01.250000 listening', AT, undefined, 'listening'],
    [
      'raft',
      'raft2026/03/10 09:00:01 INFO: elected',
      '2026-03-10T09:00:01.000Z',
      'info',
      'elected',
    ],
    ["Python's logging", '2026-03-10 09:00:01,250 - WARNING - low disk', AT, 'warning', 'low disk'],
    ['logrus on a terminal', 'WARN[0003] retrying', null, 'warning', 'retrying'],
    ['ci-operator', 'INFO[2026-03-10T09:00:01.250Z] Running step', AT, 'info', 'Running step'],
    ['the e2e framework', 'Mar 10 09:00:01.250: INFO: Waiting', YEARLESS, 'info', 'Waiting'],
    [
      'an e2e failure',
      'Mar 10 09:00:01.250: FAIL: timed out',
      YEARLESS,
      'error',
      'FAIL: timed out',
    ],
    [
      'Ginkgo',
      '  STEP: wait @ 03/10/26 09:00:01.25',
      AT,
      undefined,
      '  STEP: wait @ 03/10/26 09:00:01.25',
    ],
    [
      'an Actions marker',
      '2026-03-10T09:00:01.2500000Z ##[error]exit 1',
      AT,
      'error',
      '##[error]exit 1',
    ],
    [
      'a word that only starts like a level',
      'ERRORS were found',
      null,
      undefined,
      'ERRORS were found',
    ],
    ['an impossible date', '2026-13-10 09:00:01 x', null, undefined, '2026-13-10 09:00:01 x'],
  ])('reads %s', async (_, line, iso, level, message) => {
    const record = await readLine(line);
    expect([record.iso, record.level, record.message]).toEqual([iso, level, message]);
  });

  it.each([
    '2026-03-10T09:00:01Z INFO server[3]: ready',
    '[    1.500000] usb 1-1: new device',
    '2026-03-10T09:00:01.2500000Z invalid items[0]: no name',
  ])('finds no host in %s', async (line) => {
    const { format, records } = await read(line);
    expect([format, records[0].node]).toEqual(['log', undefined]);
  });
});

describe('fields', () => {
  it.each([
    `${HEADER}"Cannot remediate" err="no quorum" Machine="ns/m" members=["a","b"] total=2 safe=false`,
    `${HEADER}"Cannot remediate" err="no quorum" Machine="ns/m" members=[a b] total=2 safe=false`,
    `${HEADER}controllers/KCP "msg"="Cannot remediate" "error"="no quorum" "Machine"={"name":"m","namespace":"ns"} "members"=["a","b"] "total"=2 "safe"=false`,
    '{"ts":1773133201250.0,"caller":"sync.go:12","msg":"Cannot remediate","err":"no quorum","Machine":{"name":"m","namespace":"ns"},"members":["a","b"],"total":2,"safe":false}',
  ])('are the same in every spelling: %s', async (line) => {
    expect((await readLine(line)).fields).toMatchObject({
      msg: 'Cannot remediate',
      caller: 'sync.go:12',
      err: 'no quorum',
      Machine: 'ns/m',
      members: ['a', 'b'],
      total: 2,
      safe: false,
    });
  });

  it.each([
    [String.raw`"a \"b \\\"c\\\"\" \a\U0001f600\xe2\x82\xac\101"`, 'a "b \\"c\\"" \x07😀€A'],
    ['11150430129428155599', '11150430129428155599'],
    ['&{Name:a Ready:true}', '&{Name:a Ready:true}'],
    ['map[a:1 b:2]', 'map[a:1 b:2]'],
    ['two words', 'two words'],
    ['""', ''],
  ])('reads the value %s', async (source, value) => {
    expect((await readLine(`${HEADER}"m" key=${source} next=1`)).fields).toMatchObject({
      key: value,
      next: 1,
    });
  });

  it('takes free text that opens with a quote for free text', async () => {
    expect((await readLine(`${HEADER}"web" is not ready`)).fields.msg).toBe('"web" is not ready');
  });
});

describe('continuations', () => {
  const lineNumbers = async (lines) =>
    (await read(lines.join('\n'))).records.map(({ line }) => line);

  it('reads multi-line values, also inside an envelope', async () => {
    const lines = [
      `${HEADER}"Probe failed" output=<`,
      '\t[+]ping ok',
      `\t${HEADER}quoted`,
      ' > pod="ns/p" more=<',
      '\tx',
      ' >',
      'plain',
    ];
    const { records } = await read(lines.map((line) => `${AT} stderr F ${line}\n`).join(''));
    expect(records.map(({ line }) => line)).toEqual([1, 7]);
    expect(records[0].fields).toMatchObject({
      output: `[+]ping ok\n${HEADER}quoted`,
      pod: 'ns/p',
      more: 'x',
    });
  });

  it('keeps a trace with its header', async () => {
    const { records } = await read(
      `${HEADER}Trace[12]: "List" (total time: 600ms):\r\nTrace[12]: [600ms] END\r\n`,
    );
    expect(records.map(({ message }) => message)).toEqual([
      'Trace[12]: "List" (total time: 600ms):\nTrace[12]: [600ms] END',
    ]);
  });

  it.each([
    [
      'a Go panic',
      [
        'panic: nil map',
        '',
        'goroutine 1 [running]:',
        'main.(*T).run(0xc0, {0x1, 0x2}, ...)',
        '\t/src/main.go:9 +0x1d',
        'created by main.main',
      ],
    ],
    [
      'a dump with a garbled frame',
      ['goroutine 46 [select]:', 'k8s.io/cache.watch(0xc02026-03-10T09:00:01Z , 0x1)', '\t/a.go:1'],
    ],
    ['a zap stack', [`${AT}\tERROR\tfailed`, 'example.com/op/pkg.(*R).Reconcile', '\t/src/r.go:9']],
    [
      'a Python traceback',
      [
        '2026-03-10 09:00:01,250 ERROR failed',
        'Traceback (most recent call last):',
        '  File "a.py", line 1',
        'KeyError: 1',
      ],
    ],
  ])('keeps %s in one record', async (_, lines) => {
    expect(await lineNumbers([...lines, 'exit status 2'])).toEqual([1, lines.length + 1]);
  });

  it('leaves console output after a header as lines of its own', async () => {
    expect(
      await lineNumbers([
        `${HEADER}describing`,
        'report.xml',
        'Name:  web',
        '\tindented',
        '  State:  Waiting',
      ]),
    ).toEqual([1, 2, 3, 4, 5]);
  });
});
