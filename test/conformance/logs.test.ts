import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { openFiles, openPath } from '../support/run';
import { inquestJson, sample, triage } from './support';

const METAL = 'kubernetes/must-gather/metal/image';
const total = (run: string, query: string) =>
  inquestJson('query', run, query, '--limit', '1').total;
const countsBy = (run: string, query: string, field: string) =>
  inquestJson('query', run, query, '--count-by', field).groups;

describe('Kubernetes journals and logs', () => {
  it("reads must-gather's kubelet journal", () => {
    const run = sample(METAL, 'host_service_logs');
    expect(triage(run).files).toMatchObject([
      { format: 'journal', records: 12_010 - 9, skippedLines: 0 },
    ]);
    expect(
      countsBy(run, 'source:journal', 'node')
        .map(({ count }) => count)
        .sort(),
    ).toEqual([3431, 3744, 4826]);
    expect(total(run, 'level:error /: E\\d{4} /')).toBe(1895);
    expect(total(run, 'after:2021-09-14T14:00:00Z before:2021-09-14T14:45:00Z')).toBe(12_001);
  });

  it("reads kind's JSON journal", () => {
    const run = sample('kubernetes/journals');
    expect(triage(run).files).toMatchObject([{ format: 'journal', records: 97, skippedLines: 0 }]);
    expect(total(run, 'unit:kubelet.service node:kind-control-plane')).toBe(41);
  });

  it.each([
    ['kubernetes/must-gather/aws/image', 'ip-10-0-189-142', 0, 26],
    [METAL, 'master-0', 1, 39],
    [METAL, 'master-1', 7, 52],
  ])('finds the early-request warnings in %s on %s', (image, node, external, loopback) => {
    const query = `source:log container:kube-apiserver node:${node}* "before server is ready"`;
    expect(total(sample(image), `${query} -"Loopback request"`)).toBe(external);
    expect(total(sample(image), `${query} "Loopback request"`)).toBe(loopback);
  });

  it.each([
    ['ginkgo-v1-kubernetes-e2e.log', 'FAIL! -- 21 Passed | 4 Failed | 0 Pending | 5746 Skipped'],
    ['prow-bootstrap-2017.txt', 'STEP: Deleting created Collections'],
    ['openshift-step-build-log.txt', 'hack/update-bicep-json.sh'],
  ])('reads the console log %s', async (name, message) => {
    const { store } = await openPath(sample('kubernetes/build-logs', name));
    const messages = (await store.find({ source: 'log' })).map((record) => record.message);
    expect(store.files).toMatchObject([{ format: 'log', skippedLines: 0, problems: [] }]);
    expect(messages).toContain(message);
    expect(messages.filter((text) => text.includes('\x1b'))).toEqual([]);
  });

  it('gives every pod log of a whole must-gather a pod and a time', async () => {
    const { store } = await openPath(sample('kubernetes/must-gather-vsphere.tar.xz'));
    const ids = await store.select({
      source: 'log',
      file: (file) => /\/logs\/[\w.]+\.log$/.test(file),
    });
    expect(ids.length).toBeGreaterThan(50_000);
    expect(ids.map((id) => store.row(id)).filter(({ pod, time }) => !pod || time === null)).toEqual(
      [],
    );
  });
});

describe("systemd's captured journals", () => {
  const captures = readdirSync(sample('systemd'), { recursive: true, encoding: 'utf8' })
    .filter((file) => path.basename(file) === 'journal.json')
    .map((file) => path.dirname(file));

  async function entriesOf(capture: string, name: string) {
    const { store } = await openPath(sample('systemd', capture, name));
    expect(store.files).toMatchObject([{ format: 'journal', skippedLines: 0 }]);
    const records = (await store.find({ source: 'journal' })).sort((a, b) => a.line - b.line);
    return { records, problems: store.files[0].problems };
  }

  it('keeps the entries before the cut in a binary journal', async () => {
    const whole = gunzipSync(
      readFileSync(sample('systemd/run-fast-exit/captured/257/system.journal.gz')),
    );
    const { store } = await openFiles({ 'system.journal': whole.subarray(0, 146_000) });
    const [{ records, problems }] = store.files;
    expect(problems[0].message).toContain('cut short');
    const hasJournalctl = !problems.some(({ message }) => message.includes('is not installed'));
    expect(records > 0 && records < 56).toBe(hasJournalctl);
  });

  it('finds them all', () => expect(captures).toHaveLength(69));

  it.each(captures)('%s gives the same entries in every format', async (capture) => {
    const truth = readFileSync(sample('systemd', capture, 'journal.json'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const expected = truth.map((entry) => [
      entry._HOSTNAME,
      entry.SYSLOG_IDENTIFIER,
      entry.MESSAGE,
    ]);
    const times = truth.map(
      (entry) => Number(entry._SOURCE_REALTIME_TIMESTAMP ?? entry.__REALTIME_TIMESTAMP) / 1000,
    );
    // The year of a lone yearless file is a guess.
    const withoutYear = (time: number) => new Date(time).toISOString().slice(5, 19);

    const names = readdirSync(sample('systemd', capture)).filter((name) =>
      /^journal\.(json|export|short)/.test(name),
    );
    for (const name of names) {
      const { records } = await entriesOf(capture, name);
      expect(
        records.map(({ node, program, message }) => [node, program, message]),
        name,
      ).toEqual(expected);
      if (name.includes('monotonic')) continue;
      expect(
        records.map(({ time }) => withoutYear(time)),
        name,
      ).toEqual(times.map(withoutYear));
    }
  });

  it.each(
    captures.filter((capture) =>
      readdirSync(sample('systemd', capture)).includes('system.journal.gz'),
    ),
  )('%s holds the same entries in its binary journal', async (capture) => {
    const { records, problems } = await entriesOf(capture, 'system.journal.gz');
    if (problems.length > 0) return expect(problems[0].message).toContain('is not installed');
    const cursors = new Set(records.map(({ fields }) => fields.__CURSOR));
    const { records: expected } = await entriesOf(capture, 'journal.json');
    expect(expected.filter(({ fields }) => !cursors.has(fields.__CURSOR))).toEqual([]);
  });
});
