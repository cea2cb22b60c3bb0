import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { auditLine } from '../../support/audit-lines';
import { junit, twin } from '../../support/many-runs';
import { commandLine, inFolder, render, sarifErrors } from './support';

const NODE = 'aks-blue-31415926-vmss000002';
const PRIVATE = [
  NODE,
  '10.224.7.9',
  '10-224-7-9',
  'fd00:10::9',
  'vault.corp.acme.net',
  'mgarcia',
  'li.wei',
  'tenant=blue',
];
const pem = (type, options) =>
  generateKeyPairSync(type, options).privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
const [keyFile, printedKey] = [pem('ed25519', {}), pem('rsa', { modulusLength: 1024 })];
const CREDENTIALS = [
  ...[
    'azure-secret-1',
    'hunter2hunter2',
    'c2VjcmV0LWJvZHk=',
    'cGF0Y2hlZA==',
    'reviewed-opaque-token',
    'issued-opaque-token',
  ],
  ...['eyJzdWIiOiJtYWRlLXVwIn0', 'SasSignature9', 'k3j9x2.0a1b2c3d4e5f6g7h'],
  ...`${keyFile}${printedKey}`
    .split('\n')
    .filter((line) => line.length > 7 && !line.startsWith('-')),
];
const LEAK = `error: LEAK on ${NODE} (10.224.7.9, ip-10-224-7-9, [fd00:10::9]:443) for mgarcia and li.wei@acme.com: https://app:hunter2hunter2@vault.corp.acme.net/v1?tenant=blue&sig=SasSignature9`;

function audit(resource, bodies, atSec) {
  const event = { ...JSON.parse(auditLine({ resource, user: 'mgarcia', atSec })), ...bodies };
  return `${JSON.stringify({ ...event, sourceIPs: ['10.224.7.9'] })}\n`;
}

const seeded = {
  sshkey: keyFile,
  'azure.json': '{"aadClientId": "a", "aadClientSecret": "azure-secret-1"}',
  'junit.xml': junit('2026-03-10', { [`reaches ${NODE}`]: `${LEAK}\n${printedKey}` }),
  [`nodes/${NODE}/journal.log`]: [
    LEAK,
    'LEAK error: Bearer eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJtYWRlLXVwIn0.c2ln, kubeadm join --token k3j9x2.0a1b2c3d4e5f6g7h',
    ...printedKey.trim().split('\n'),
  ]
    .map((line) => `Mar 10 10:01:00 ${NODE} setup[7]: ${line}\n`)
    .join(''),
  'audit.log': [
    audit('secrets', { responseObject: { kind: 'Secret', data: { a: 'c2VjcmV0LWJvZHk=' } } }, 1),
    audit('secrets', { requestObject: [{ op: 'add', path: '/data/a', value: 'cGF0Y2hlZA==' }] }, 2),
    audit('tokenreviews', { requestObject: { spec: { token: 'reviewed-opaque-token' } } }, 3),
    audit('serviceaccounts', { responseObject: { status: { token: 'issued-opaque-token' } } }, 4),
    audit('secrets', { requestObject: { data: { a: 'c2VjcmV0LWJvZHk=' } } }, 5).slice(0, -32),
  ].join(''),
};
const signatures =
  'version: 1\nsignatures:\n- {name: Leak, query: LEAK}\n- {name: Audit, query: "source:audit"}\n';

test('a run seeded with credentials and addresses leaks none into any shared form', () => {
  const inquest = commandLine({
    ...inFolder('run', seeded),
    ...inFolder('green', twin(3, false)),
    '.inquest/signatures.yaml': signatures,
  });
  const output = (commandLine: string) => {
    const { stdout, stderr, status } = inquest(...commandLine.split(' '));
    expect(status, stderr).toBe(0);
    const forms = stdout + stderr + stdout.replace(/[\\\u200b]/g, '');
    expect(
      CREDENTIALS.filter((secret) => forms.includes(secret)),
      commandLine,
    ).toEqual([]);
    return {
      stdout,
      exposed: PRIVATE.filter((name) => stdout.replace(/[\\\u200b]/g, '').includes(name)),
    };
  };
  for (const shared of [
    'triage run --source . --format markdown',
    'triage run --source . --format sarif',
    'triage run --format markdown',
    'triage run --format sarif',
    'compare run green --passing green --format markdown',
  ]) {
    const { stdout, exposed } = output(shared);
    expect(exposed, shared).toEqual([]);
    expect(stdout).toMatch(/LEAK on host-1 .?\(ip-1, ip-1, /);
  }
  expect(output('triage run --source . --format sarif --no-anonymize').exposed).toEqual(PRIVATE);
  for (const local of [
    'triage run --source . --all',
    'triage run --source . --format json',
    'compare run --passing green',
    'query run *',
  ]) {
    expect(output(local).exposed).toContain(NODE);
  }
  const records = output('query run * --format ndjson')
    .stdout.trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const audited = records
    .filter(({ source }) => source === 'audit')
    .map(({ text }) => JSON.parse(text));
  expect(audited.map((event) => event.requestObject ?? event.responseObject)).toEqual([
    '[redacted]',
    '[redacted]',
    { spec: { token: '[redacted]' } },
    { status: { token: '[redacted]' } },
  ]);
}, 60_000);

test('text from a run cannot break out of its Markdown, mention anyone or drive a terminal', () => {
  const attack =
    '@octo-team ``` </details><img src=x> [a](https://github.com/a) ![b](c) #12 | **x** \x1b[2J\x07';
  const inquest = commandLine({
    'run/junit.xml': junit('2026-03-10', {
      '@octo-team `x` &lt;h1&gt;': `${attack.slice(0, -6)}\n/close\n# big`,
    }),
    'run/a`b.log': `2026-03-10T10:01:00Z error: ${attack}\n`,
    ...inFolder('green', twin(3, false)),
  });
  for (const command of [
    ['triage', 'run'],
    ['compare', 'run', 'green', '--passing', 'green'],
  ]) {
    const { stdout } = inquest(...command, '--format', 'markdown');
    expect(stdout).toContain('octo-team');
    expect(stdout).not.toMatch(/@\w|^\s*\/close/m);
    expect(render(stdout)).not.toMatch(/<(?:img|a|h1|pre|\/details)\b|<strong>x/);
    expect(inquest(...command).stdout).not.toMatch(/[^\P{Cc}\n]/u);
  }
  expect(sarifErrors(inquest('triage', 'run', '--format', 'sarif').json())).toEqual([]);
});
