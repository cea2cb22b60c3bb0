import fc from 'fast-check';
import { expect, it } from 'vitest';
import { logOrigin } from '../../../src/core/formats/log/origin';
import { parseInstant } from '../../../src/core/model/time';
import { read, readLine } from './read';

const KLOG = 'E0310 09:00:01.250000       7 sync.go:12] ';
const LOG = [
  `${KLOG}"Failed" err="a \\"b\\"" n=3 list=["é"]`,
  `${KLOG}"Failed" out=<\n\tline\n >`,
  `${KLOG}Trace[1]: "Get"\nTrace[1]: END`,
  '2026-03-10T09:00:01.25Z stdout P cut',
  `2026-03-10T09:00:01.25Z stderr F ${KLOG}whole`,
  '2026-03-10T09:00:01.25Z stdout F rest',
  '{"log":"text\\n","stream":"stdout","time":"2026-03-10T09:00:01Z"}',
  '{"level":"warn","ts":1773133201.25,"msg":"slow","o":{"a":[1]}}',
  '2026-03-10T09:00:01.250Z\tERROR\tsetup\tfailed\t{"a": 1}',
  'time="2026-03-10T09:00:01Z" level=info msg="up"',
  '[2026-03-10T09:00:01.250Z] [job-1] [pod/a/b]   STEP: x @ 03/10/26 09:00:01.25',
  'unit-etcd-0: 09:00:05 INFO unit.etcd ready',
  'panic: boom\n\ngoroutine 1 [running]:',
  '  Name:  web',
];
const TEXT_JOURNAL = [
  `Mar 10 09:00:01 n kubelet[7]: ${KLOG}lost`,
  '12月 10 09:00:01 n systemd[1]: a.service: Succeeded.',
  '2026-03-10T10:00:01+0100 n app[2]: one\n      two',
  '[  442.148212] n kernel: up',
  '-- Reboot --',
];
const JSON_JOURNAL = [
  '{"__REALTIME_TIMESTAMP":"1773133201250000","MESSAGE":[104,105],"_HOSTNAME":"n"}',
  '{\n\t"__REALTIME_TIMESTAMP" : "1773133201250000",\n\t"MESSAGE" : "hi"\n}',
];
const EXPORT = ['__CURSOR=s=1\n__REALTIME_TIMESTAMP=1773133201250000\nMESSAGE=hi\n'];
const RAW_FIELD = 'MESSAGE\n\x03\0\0\0\0\0\0\0a\nb\n';

const fileOf = (lines) =>
  fc.array(fc.constantFrom(...lines), { minLength: 1 }).map((chosen) => `${chosen.join('\n')}\n`);
const cleanFile = fc.oneof(...[LOG, TEXT_JOURNAL, JSON_JOURNAL, EXPORT].map(fileOf));
const junk = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 4 }),
  fc.constantFrom(...'\n\r\t\x1b\0"\\[]{}=:9 ', RAW_FIELD),
);
const damagedFile = fc
  .tuple(cleanFile, fc.array(fc.tuple(fc.nat(), fc.nat(30), junk)))
  .map(([text, edits]) =>
    edits.reduce((damaged, [place, length, insert]) => {
      const at = place % (damaged.length + 1);
      return damaged.slice(0, at) + insert + damaged.slice(at + length);
    }, text),
  );

it('reads any damage to records in line order, whatever the size of a block', async () => {
  await fc.assert(
    fc.asyncProperty(damagedFile, fc.nat(200), async (text, blockSize) => {
      const result = await read(text);
      const lines = result.records.map(({ line }) => line);
      expect(lines).toEqual([...new Set(lines)].sort((a, b) => a - b));
      expect(result.records.filter(({ message }) => message.includes('\x1b'))).toEqual([]);
      expect(await read(text, 'a.log', blockSize)).toEqual(result);
    }),
  );
});

it('gives the same with a BOM, CRLF and colour', async () => {
  const dress = (text) =>
    `\ufeff${text.replace(/^.+$/gm, '\x1b[1;32m$&\x1b[0m').replaceAll('\n', '\r\n')}`;
  await fc.assert(
    fc.asyncProperty(cleanFile, async (text) => {
      expect(await read(dress(text))).toEqual(await read(text));
    }),
  );
});

it('reads a stamp as the general parser does', async () => {
  const date = fc.date({
    min: new Date('2001-01-01'),
    max: new Date('2099-01-01'),
    noInvalidDate: true,
  });
  await fc.assert(
    fc.asyncProperty(
      date,
      fc.stringMatching(/^\d{0,6}(Z|[+-]0\d:?(00|30|45))$/),
      async (time, tail) => {
        const stamp = time.toISOString().replace('Z', tail);
        expect((await readLine(`${stamp} stdout F x`)).time).toBeCloseTo(parseInstant(stamp), 2);
      },
    ),
  );
});

it('reads back any quoted value', async () => {
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: 'binary' }), async (value) => {
      const { fields } = await readLine(`${KLOG}"m" key=${JSON.stringify(value)} next=1`);
      expect([fields.key, fields.next]).toEqual([value, 1]);
    }),
  );
});

it('takes from a path only names that are in it', () => {
  const part = fc.constantFrom(
    'nodes',
    'pods',
    'logs',
    'kind-worker',
    'a_b_c.log',
    'kubelet.log',
    'x-termination.log',
    'n-1',
  );
  fc.assert(
    fc.property(fc.array(fc.oneof(part, fc.string())), (parts) => {
      const path = parts.join('/');
      const { node, namespace, pod, container } = logOrigin(path);
      expect(
        [node, namespace, pod, container].filter((name) => name && !path.includes(name)),
      ).toEqual([]);
    }),
  );
});
