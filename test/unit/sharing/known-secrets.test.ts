import { readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { gzip, tar } from '../../support/archives';
import { auditLine } from '../../support/audit-lines';
import { junit } from '../../support/many-runs';
import { openFiles, openPath, tempFolder } from '../../support/run';
import samples from './fixtures/made-up-secrets.json';
import { commandLine } from './support';

// Made up.
const VALUE = 'quince&Lantern 7';
const base64 = (text) => Buffer.from(text).toString('base64');
const SECRET = { apiVersion: 'v1', data: { blob: base64(VALUE), n: base64('42') }, kind: 'Secret' };
const YAML = `apiVersion: v1\ndata:\n  blob: ${base64(VALUE)}\n  n: NDI=\nkind: Secret\nmetadata:\n  name: db\n`;
const KUBECONFIG = `clusters: []\nusers:\n- name: a\n  user:\n    token: ${VALUE}\n`;
const behind = (prefix, text) => text.replace(/^(?=.)/gm, prefix);
const audited = (bodies) =>
  `${JSON.stringify({ ...JSON.parse(auditLine({ resource: 'secrets' })), level: 'Request', ...bodies })}\n`;
/** The first mebibyte, which is read as one block, ends before the value. */
const ACROSS_BLOCKS = `${'.'.repeat(2 ** 20 - 100)}\nkind: Secret\nmetadata:\n  name: ${'a'.repeat(50)}\ndata:\n  blob: ${base64(VALUE)}\n`;
const MENTIONS = `saw ${VALUE}, ${base64(VALUE)}, ${base64(`me:${VALUE}!`)} and quince%26Lantern+7 here`;
const MASKED = 'saw [redacted], [redacted], [redacted] and [redacted] here';

function cachedFiles(cacheDir) {
  return readdirSync(cacheDir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(path.join(entry.parentPath, entry.name)));
}

async function shownOf(files) {
  const { run, triage } = await openFiles(files);
  const { records } = await run.records({ query: '', offset: 0, limit: 100 });
  return { triage, text: records.map(({ text }) => text).join('\n') };
}

test.each([
  ['secret.yaml', YAML],
  ['secret.yaml', `kind: Secret\nmetadata:\n  name: db\nstringData:\n  blob: "${VALUE}"\n`],
  ['list.yaml', `items:\n- ${behind('  ', YAML).slice(2)}kind: List\n`],
  ['secret.json', JSON.stringify(SECRET, null, 2)],
  ['build.log', `+ kubectl get secret db -o yaml\n${YAML}`],
  ['build.log', behind('2026-03-10T09:00:00.12Z ', YAML)],
  ['build.log', behind('09:53:48  ', JSON.stringify(SECRET, null, 2))],
  ['journal.log', behind('Mar  5 10:01:00 node-1 setup[7]: ', YAML)],
  ['app.log', `${JSON.stringify({ level: 'info', msg: JSON.stringify(SECRET) })}\n`],
  ['audit.log', audited({ requestObject: SECRET })],
  ['audit.log', audited({ requestObject: [{ path: '/data/a', value: base64(VALUE) }] })],
  ['secret.yaml', `kind: Secret\nmetadata: {name: db}\ndata: {blob: ${base64(VALUE)}}\n`],
  [
    'build.log',
    behind('09:53:48  ', `+ oc get secret db -o 'jsonpath={.data.a}'\n${base64(VALUE)}\n`),
  ],
  ['build.log', `+ kubectl get secret db -o 'jsonpath={.data}'\n${JSON.stringify(SECRET.data)}\n`],
  ['build.log', `++ kubectl get secret db -o 'jsonpath={.data.a}'\n+ A=${base64(VALUE)}\n`],
  ['long.log', ACROSS_BLOCKS],
  ['ci.env', `ZONE=west\nDB_PASSWORD="${VALUE}"\n`],
  ['credentials.json', JSON.stringify({ user: 'ci', password: VALUE })],
  ['kubeconfig', KUBECONFIG],
  ['config.json', JSON.stringify({ auths: { a: { auth: base64(`me:${VALUE}`) } } })],
])('a value that %s shows to be secret is masked everywhere (%#)', async (name, content) => {
  const { triage, text } = await shownOf({
    [name]: content,
    'other.log': `2026-03-10T09:00:00Z ${MENTIONS}\n`,
    'junit.xml': junit('2026-03-10', { fails: MENTIONS }),
  });
  expect(triage.tests[0].failure).toContain(MASKED);
  expect(text).toContain(MASKED);
  expect(text).not.toContain('NDI=');
});

test("a ConfigMap's data, a user's name and a pod that is named like a password stay", async () => {
  const line = 'lighthouse as shelfadmin on swordfish-0, password';
  const { text } = await shownOf({
    'a.log': `2026-03-10T09:00:00Z colour: lighthouse\n2026-03-10T09:00:00Z ${line} swordfish.\n`,
    'dump.yaml': [
      'apiVersion: v1\ndata:\n  colour: lighthouse\nkind: ConfigMap\napiVersion: v1\ndata:',
      `  username: ${base64('shelfadmin')}\n  a: ${base64('swordfish')}\n  b: ${base64('password')}`,
      'kind: Secret\n',
    ].join('\n'),
  });
  expect(text).toContain('colour: lighthouse');
  expect(text).toContain(`${line} [redacted].`);
});

test('what merely follows the reading of a Secret stays, and so do settings with no secret', async () => {
  const read = "+ kubectl get secret db -o 'jsonpath={.data.a}'\n";
  const log = `${read}+ STAGE=staging\n${read}Error from server (NotFound)\n`;
  const { text, triage } = await shownOf({ 'a.log': log, 'ci.env': 'ZONE=westward\n' });
  expect(text).toContain(log.trim());
  expect(triage.files.map(({ format }) => format)).not.toContain('credential');
});

test('a value is masked in the record below its name', async () => {
  const printed =
    '- name: DB_PASSWORD\n  value: quince\n- name: A\n  value: b\ntoken: |\n  lantern\n';
  const { text } = await shownOf({ 'a.log': behind('2026-03-10T09:00:00Z ', printed) });
  expect(text).not.toMatch(/quince|lantern/);
  expect(text).toContain('value: b');
});

test('a reason that quotes a value without its name is masked', async () => {
  const fails = 'password: |\n  Error: made-up\n  words here';
  const { triage } = await openFiles({ 'junit.xml': junit('2026-03-10', { fails }) });
  expect(triage.tests[0].reason.text).toContain('[redacted]');
  expect(JSON.stringify(triage)).not.toMatch(/made-up|words here/);
});

test('the cache keeps no credential file of an archive, and its values stay masked', async () => {
  const inner = gzip(tar({ kubeconfig: KUBECONFIG }));
  const folder = tempFolder({
    'a.tgz': gzip(tar({ kubeconfig: KUBECONFIG, 'inner.tgz': inner, 'a.log': 'kept\n' })),
    'junit.xml': junit('2026-03-10', { fails: 'plain' }),
    'b.log': `${MENTIONS}\n`,
  });
  const cacheDir = tempFolder();
  await (await openPath(folder, { cacheDir })).run.close();
  const cached = cachedFiles(cacheDir);
  expect(cached.some((bytes) => bytes.includes('kept'))).toBe(true);
  expect(cached.some((bytes) => bytes.includes('Lantern') || bytes.includes(inner))).toBe(false);

  rmSync(path.join(folder, 'junit.xml'));
  const { run } = await openPath(folder, { cacheDir });
  const { records } = await run.records({ query: '', offset: 0, limit: 9 });
  expect(records.map(({ text }) => text)).toEqual(['kept', MASKED]);
  const { lines } = await run.lines({ file: 'a.tgz!kubeconfig', from: 1, count: 9 });
  expect(lines).toEqual([expect.stringContaining('is a credential')]);
});

test("the cache keeps no value of an archive's Secret, which can still be shown", async () => {
  const cacheDir = tempFolder();
  const folder = tempFolder({ 'a.tgz': gzip(tar({ 'secret.yaml': YAML, 'a.log': 'kept\n' })) });
  const { run } = await openPath(folder, { cacheDir });
  expect(cachedFiles(cacheDir).some((bytes) => bytes.includes(base64(VALUE)))).toBe(false);
  const { objects } = await run.object({ kind: 'secret', name: 'db' });
  expect(objects[0].detail.state.data).toEqual({ blob: '[redacted]', n: '[redacted]' });
});

test('the sample shapes hold in Markdown, SARIF, text and JSON', () => {
  const { leaks, keep } = samples;
  for (let from = 0; from < leaks.length + keep.length; from += 4) {
    const some = [...leaks, ...keep].slice(from, from + 4);
    const failures = some.map(({ text }, n) => [`t${n}`, text]);
    const inquest = commandLine({
      'run/junit.xml': junit('2026-03-10', Object.fromEntries(failures)),
    });
    for (const format of from === 12
      ? ['markdown', 'sarif', 'text', 'json']
      : ['markdown', 'sarif']) {
      const { stdout } = inquest('triage', 'run', '--format', format);
      const shown = stdout.replace(/[\\\u200b]/g, '');
      for (const { secret, keep: kept } of some) {
        if (secret) expect(shown).not.toContain(secret);
        else expect(shown).toContain(kept);
      }
    }
  }
}, 120_000);

test('clear-cache removes what was kept', () => {
  const inquest = commandLine({ 'run/a.log': 'one line\n' });
  inquest('query', 'run', '*');
  expect(inquest('clear-cache').stdout).toMatch(/^Removed 1 run \(/);
  expect(inquest('clear-cache').stdout).toMatch(/^Removed 0 runs/);
});
