import { describe, expect, test } from 'vitest';
import { auditFormats } from '../../../src/core/formats/audit';
import { Flag } from '../../../src/core/model/records';
import { event, line, read, RECEIVED } from './support';

const [format] = auditFormats;
const verbs = ({ rows }) => rows.map((row) => `${row.line} ${row.verb}`);

// A last line with no line end goes to JSON.parse.
describe.each([
  ['the scanner', '\n'],
  ['JSON.parse', ''],
])('columns from %s', (_, end) => {
  const rowOf = async (changes) => (await read(line(changes) + end)).rows[0];

  test('a request for a resource', async () => {
    expect(await rowOf()).toEqual({
      ...{ line: 1, time: RECEIVED, duration: 1.5, code: 200, flags: Flag.allowed },
      ...{ level: 'Metadata', verb: 'get', stage: 'ResponseComplete', server: 'kube-apiserver' },
      ...{ user: 'system:admin', agent: 'kubectl/v1.34.3' },
      ...{ resource: 'pods', subresource: 'status', namespace: 'shop', name: 'web' },
    });
  });

  test('a request for no resource has a path', async () => {
    const row = await rowOf({ objectRef: undefined, requestURI: '/readyz?verbose' });
    expect(row.path).toBe('/readyz');
  });

  test('a record from 2017 has only a timestamp', async () => {
    const times = { requestReceivedTimestamp: undefined, stageTimestamp: undefined };
    const row = await rowOf({ ...times, timestamp: '2017-09-11T19:55:05Z' });
    expect(row).toMatchObject({ time: Date.parse('2017-09-11T19:55:05Z'), duration: NaN });
  });

  test.each([
    ['authorization.k8s.io/decision', Flag.forbidden],
    ['apiserver.latency.k8s.io/etcd', Flag.latencyAnnotated],
    ['openshift.io/during-graceful', Flag.shutdownAnnotated],
    ['apiserver.k8s.io/shutdown', Flag.shutdownAnnotated],
    ['openshift.io/unready', Flag.startupAnnotated],
    ['apiserver.k8s.io/startup', Flag.startupAnnotated],
    ['apiserver.k8s.io/shutdown-later', 0],
  ])('the annotation %s', async (key, flags) => {
    expect((await rowOf({ annotations: { [key]: 'forbid' } })).flags).toBe(flags);
  });

  test('a code written as text', async () => {
    expect((await rowOf({ responseStatus: { code: '503' } })).code).toBe(503);
  });

  test('a status with a reason', async () => {
    const row = await rowOf({ annotations: {}, responseStatus: { code: 404, reason: 'NotFound' } });
    expect(row).toMatchObject({ code: 404, flags: Flag.statusHasReason });
  });

  test.each([
    [{ responseStatus: { code: 429 } }, [1]],
    [{ responseStatus: { code: 503 } }, [1]],
    [{ annotations: { 'apiserver.latency.k8s.io/total': '1s' } }, [1]],
    [{ responseStatus: { code: 403 } }, [1]],
    [{ requestObject: { spec: {} } }, [1]],
    [{ requestObject: null, responseObject: { items: [] } }, []],
    [{ responseStatus: { code: 404 } }, []],
  ])('stores what rules will ask of a compressed log: %j', async (changes, stored) => {
    const log = line(changes) + end;
    expect(await read(log, { isCompressed: true })).toMatchObject({
      stored,
      texts: [line(changes)],
    });
    expect((await read(log)).stored).toEqual([]);
  });

  test.each([
    [{ phase: 'Running', conditions: [{ status: 'True' }], ready: true, restartCount: 0 }, false],
    [{ phase: 'Succeeded', restartPolicy: 1, 'f:reason': {}, note: '{"reason":"x"}' }, false],
    [{ containerStatuses: [{ state: { waiting: { reason: 'ErrImagePull' } } }] }, true],
    [{ conditions: [{ status: 'False' }] }, true],
    [{ conditions: [{ status: 'Unknown' }] }, true],
    [{ phase: 'Pending' }, true],
    [{ ready: false }, true],
    [{ restartCount: 10 }, true],
  ])('notes whether the status %j shows trouble', async (status, expected) => {
    for (const body of ['requestObject', 'responseObject']) {
      const { flags } = await rowOf({ [body]: { status } });
      expect((flags & Flag.troubleInBody) !== 0).toBe(expected);
    }
  });
});

test('decodes to a short message and the whole event', () => {
  expect(format.decode(line())).toEqual({
    message: 'get /api/v1/namespaces/shop/pods/web/status 200',
    fields: event(),
  });
});

describe('damage', () => {
  test('a banner, blank lines, CRLF, NULs and a cut last line', async () => {
    const log = `$ cat audit.log\r\n\r\n${line()}\r\n\0\0\0${line({ verb: 'list' })}\0\r\n${line().slice(0, 99)}`;
    const result = await read(log);
    expect([verbs(result), result.skipped, result.lineEnds]).toEqual([
      ['3 get', '4 list'],
      [1, 5],
      4,
    ]);
    expect(result.texts).toEqual([line(), line({ verb: 'list' })]);
  });

  test('a whole record is recovered from a cut one, wherever that was cut', async () => {
    const cuts = Array.from(line().slice(1), (_, at) => line().slice(0, at + 1));
    const result = await read(cuts.map((cut) => cut + line({ verb: 'list' })).join('\n'), {
      format,
    });
    expect(result.texts).toEqual(cuts.map(() => line({ verb: 'list' })));
    expect(result.skipped).toHaveLength(cuts.length);
  });

  test('two whole records on a line lose nothing', async () => {
    const result = await read(line() + line({ verb: 'list' }));
    expect([verbs(result), result.skipped]).toEqual([['1 get', '1 list'], []]);
  });

  test('a line cut after a body that has a verb gives no record', async () => {
    const result = await read(`${line()}\n{"requestObject":{"verb":"get","requestURI":"/"}\n`);
    expect([verbs(result), result.skipped]).toEqual([['1 get'], [2]]);
  });

  test('a first line that is longer than the head and than the scanner takes', async () => {
    const result = await read(`${line({ requestObject: 'x'.repeat(3e6) })}\n${line()}\n`);
    expect(verbs(result)).toEqual(['1 get', '2 get']);
  });

  test('colour codes', async () => {
    const result = await read(
      `\x1b[1m${line().replace('"verb"', '\x1b[34m"verb"\x1b[0m')}\x1b[0m\n`,
    );
    expect(result).toMatchObject({ texts: [line()], skipped: [] });
  });
});

describe('envelopes', () => {
  const time = '2026-03-10T09:00:02.123456789Z';
  const [start, rest] = [line().slice(0, 100), line().slice(100)];
  const docker = (log) => JSON.stringify({ log, stream: 'stdout', time });

  test.each([
    ['kubectl logs --timestamps', `${time} ${line()}`],
    ['kubectl logs --prefix', `[pod/kube-apiserver-0/audit-logs] ${line()}`],
    ['CRI', `${time} stdout F ${line()}`],
    ['CRI, in parts', `${time} stdout P ${start}\n${time} stdout F ${rest}`],
    ['Docker', docker(`${line()}\n`)],
    ['Docker, in parts', `${docker(start)}\n${docker(`${rest}\n`)}`],
    [
      'Azure Monitor',
      JSON.stringify({ category: 'kube-audit', properties: { log: line(), stream: 'stdout' } }),
    ],
    ['an EventList', JSON.stringify({ kind: 'EventList', items: [event()] })],
  ])('%s', async (_, log) => {
    const { rows, texts, skipped } = await read(`${log}\n`);
    expect([rows[0].time, rows[0].node, texts, skipped]).toEqual([
      RECEIVED,
      undefined,
      [line()],
      [],
    ]);
  });

  test('a node-logs prefix overrules the file name', async () => {
    const log = `master-1 ${line()}\n${line()}\nip-10-0-0-2.ec2.internal ${line()}`;
    const { rows } = await read(log, { path: 'master-0-audit.log' });
    expect(rows.map((row) => row.node)).toEqual([
      'master-1',
      'master-0',
      'ip-10-0-0-2.ec2.internal',
    ]);
  });

  test('a range does not begin inside a split line', () => {
    const lines = [line(), `${time} stdout P ${start}`, `${time} stdout F ${rest}`, docker(rest)];
    expect(lines.map(format.startsRecord)).toEqual([true, true, false, false]);
  });
});

describe('large logs', () => {
  test.each([
    ['more rows than a batch holds', 70_000, ''],
    ['more distinct text than a batch holds', 3000, 'x'.repeat(4000)],
  ])('%s', async (_, count, padding) => {
    const names = Array.from({ length: count }, (_, n) => `${n}${padding}`);
    const log = names.map(
      (name) => `{"verb":"get","stage":"Panic","objectRef":{"name":"${name}"}}\n`,
    );
    const { rows, batches } = await read(log.join(''), { format });
    expect(batches).toBe(2);
    expect(rows.map((row) => row.name)).toEqual(names);
    expect(rows.at(-1).line).toBe(count);
  });

  test('holds a bounded amount of stored text at a time', async () => {
    const failed = `${line({ responseStatus: { code: 500 }, pad: 'x'.repeat(10_000) })}\n`;
    const { stored, batches } = await read(failed.repeat(1000), { isCompressed: true });
    expect([stored.length, batches]).toEqual([1000, 2]);
  });

  test('two files can be read at once', async () => {
    const logs = ['get', 'list'].map((verb) => `${line({ verb })}\n`.repeat(2));
    const results = await Promise.all(logs.map((log) => read(log, { blockBytes: 1 })));
    expect(results.map(verbs)).toEqual([
      ['1 get', '2 get'],
      ['1 list', '2 list'],
    ]);
  });
});
