import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskSecrets, maskSecretsIn } from '../../../src/core/model/secrets';
import { shorten } from '../../../src/core/model/text';

// Every credential here is made up, and put together so that no scanner takes it for real.
const base64 = (seed: string, length = 64) =>
  createHash('sha512').update(seed).digest('base64').slice(0, length);
const JWT = ['eyJhbGciOiJSUzI1NiJ9', 'eyJzdWIiOiJtYWRlLXVwIn0', 'c2lnbmF0dXJl'].join('.');
const BEGIN = '-----BEGIN RSA PRIVATE KEY-----';
const END = '-----END RSA PRIVATE KEY-----';

test.each([
  ['Authorization: Bearer §', 'opaque'],
  ['sent bearer § upstream', 'x7Kq29mzPw'],
  ['-H "Authorization: Basic §"', 'dXNlcjpwYXNz'],
  ['invalid token § given', JWT],
  ['key § was refused', 'AKIA' + 'MADEUP0123456789'],
  ['oc login with §', 'sha256~' + 'a'.repeat(43)],
  ['clone with §', 'ghp_' + 'a1'.repeat(18)],
  ['kubeadm join with § failed', 'abcdef.0123456789abcdef'],
  ['GET https://a.blob.example/c?sv=2021&sig=§&sp=r', 'Zm9v%2Bbar%3D'],
  ['"https://a/c?sv=2021\\u0026sig=§"', 'Zm9vYmFy'],
  ['dial postgres://app:§@db:5432/shop', 'p@ss!word'],
  ['run --password § --verbose', 'swordfish'],
  ['run --client-secret=§ --verbose', 'swordfish'],
  ['az login -u app -p § --tenant t', 'swordfish'],
  ['curl -s -u admin:§ https://a', 'swordfish'],
  ['+ mysql -uroot -p§ -h db', 'swordfish'],
  ['docker login -u app --password-stdin <<< §', 'swordfish'],
  ['{"args":["--password","§","--verbose"]}', 'swordfish'],
  ['Server=db;User Id=app;Pwd=§;', 'swordfish'],
  ['+ export DB_PWD=§', 'swordfish'],
  ['> Cookie: §', 'session=swordfish; theme=dark'],
  ['POST https://hooks.slack.com/services/§ failed', 'T0/B0/swordfish'],
  ['charge with §', 'sk_live_' + 'a1'.repeat(12)],
  ['+ export DB_PASSWORD=§', 'swordfish'],
  ['+ export WEBHOOK_SECRET=§', 'swordfish'],
  ['  password: §', 'Swordfish'],
  ['Login to the console with user: "kubeadmin", and password: "§"', 'two words'],
  ['{"aadClientSecret": "§", "cloud": "public"}', 'swordfish'],
  ['{"log":"{\\"token\\":\\"§\\"}"}', 'opaquetoken'],
  ['{"name":"API_TOKEN","value":"§"}', 'swordfish'],
  ['- name: DB_PASSWORD\n  value: §\n', 'swordfish'],
  ['AccountName=a;AccountKey=§', 'c3dvcmRmaXNo=='],
  ['failed to get token: password=§', 'swordfish'],
  [`${BEGIN}§${END}`, `\n${base64('a')}\nQUJD\n`],
  [`"${BEGIN}§" err=1`, `\\n${base64('a')}\\n${base64('b', 20)}`],
  ['{"value":"§","name":"DB_PASSWORD"}', 'swordfish'],
  ["get(url, auth=('admin', '§'))", 'swordfish'],
  ["E   assert '§' == settings.PASSWORD", 'swordfish'],
  ['ConvertTo-SecureString "§" -AsPlainText', 'swordfish'],
  ['password: | § port: 5432', 'sword fish'],
  ['db:5432:shop:app:§', 'swordfish'],
  ['| password | § |', 'swordfish9'],
  ['DB_PASSWORD\t§', 'swordfish'],
  ['{"token":"§","a":1}', '123456'],
  ['10:00:01 §', base64('c')],
  ['"one\\n§\\ntwo"', base64('c')],
])('masks %j', (shape, secret) => {
  const masked = maskSecrets(shape.replace('§', secret));
  expect(masked).toBe(shape.replace('§', '[redacted]'));
  expect(maskSecrets(masked)).toBe(masked);
});

test.each([
  'failed to get token: context deadline exceeded',
  'invalid bearer token, token lookup failed',
  'failed to read password: permission denied',
  'Basic authentication is disabled',
  'PWD=/workspace OLDPWD=/root',
  'mysql -u app -p shop --port 3306',
  'bad cookie: value is too long',
  '{"required":["password","username"],"args":["--no-password","--verbose"]}',
  `${'S'.repeat(70)}ok`,
  '[sig-apps] StatefulSet Basic StatefulSet functionality should support basic nodePort: udp',
  'TestAlertDataStore/TestMarkAlertsResolvedBatchWhenGetByIdsIsNotAllowedToRun',
  '{"requestObject":{"mountPath":"/var/run/secrets/a"}}',
  'secret "serving-cert" not found',
  '"Syncing" secret="openshift-etcd/etcd-all-certs-3" token=""',
  'MountVolume.SetUp failed for volume "default-token-x7k2p"',
  '--token-auth-file=/etc/tokens.csv --tls-private-key-file=/etc/tls.key --private-key=/etc/tls.key',
  '{"automountServiceAccountToken":true,"secret":{"secretName":"tls"}}',
  'event master.17a3b4c5d6e7f8a9 of web-abc123.17a3b4c5d6e7f8a9',
  `quay.io/a/b@sha256:${'3f9a'.repeat(16)} 9b9693c8-3a5c-425b-abc3-5a9b9693c83a`,
  'TestLocalDNSHostsPluginAKSUbuntu2204GPUNC/AzureLinuxV3ARM64ScriptlessInstall',
  '/api/v1/namespaces/default/secrets/tls https://10.0.0.1:6443/a@b',
  `expected ${BEGIN} but got a certificate`,
  '{"kind":"ConfigMap","data":{"colour":"blue"}}',
])('leaves %j', (text) => expect(maskSecrets(text)).toBe(text));

test.each([
  [JWT, `token ${JWT}`],
  ['swordfish99', 'dial https://app:swordfish99@db/shop'],
  ['swordfish99', '{"password":"swordfish99"}'],
  [base64('a'), `${BEGIN}\n${base64('a')}\n${END}`],
  ['c3dvcmRmaXNo', '{"kind":"Secret","data":{"a":"c3dvcmRmaXNo"}}'],
  ['c3dvcmRmaXNo', 'apiVersion: v1\nkind: Secret\ndata:\n  a: c3dvcmRmaXNo\ntype: Opaque'],
])('shows none of %j wherever its line is shortened', (secret, line) => {
  for (let limit = 10; limit <= line.length; limit++) {
    expect(maskSecrets(shorten(line, limit))).not.toContain(secret.slice(0, 8));
  }
});

test("removes a Secret's data however it is printed, and keeps JSON whole", () => {
  const secret = {
    kind: 'Secret',
    data: { a: 'c3dvcmQ=' },
    stringData: { b: 'sw}"ord' },
    type: 'Opaque',
  };
  const masked = { ...secret, data: '[redacted]', stringData: '[redacted]' };
  expect(maskSecretsIn(secret)).toEqual(masked);
  expect(JSON.parse(maskSecrets(JSON.stringify(secret)))).toEqual(masked);
  expect(JSON.parse(JSON.parse(maskSecrets(JSON.stringify(JSON.stringify(secret)))))).toEqual(
    masked,
  );
  expect(maskSecrets('data:\n  a: c3dvcmQ=\n  b: |\n    x\nkind: Secret\n')).toBe(
    'data: [redacted]\nkind: Secret\n',
  );
  expect(maskSecrets('&Secret{Data:map[string][]byte{a: [115 119]}}')).toBe(
    '&Secret{Data:map[[redacted]]',
  );
});

test('ends on text made to slow it down', () => {
  const pieces = [
    BEGIN,
    'token=',
    'password ',
    'token="',
    '://a:',
    'eyJ',
    'A',
    '\\',
    ' ',
    'login ',
    'mysql ',
    '--password-stdin ',
    'cookie: a',
    '/secrets "data":{',
    ' data: a: b',
    'token: a;',
    'token type: ',
    '10:00:00 token: a\n',
    'Secret{ data:\n',
    ...[
      'key',
      'a:',
      'a:b@',
      '<token>',
      'token: |\n ',
      'echo a-stdin ',
      'Token:a ',
      'a1_',
      'token:[',
    ],
  ];
  for (const piece of pieces) expect(maskSecrets(piece.repeat(50_000))).toBeTypeOf('string');
});

test('keeps the shape of any data', () => {
  const keysOf = (value) =>
    value && typeof value === 'object' ? Object.keys(value) : typeof value;
  fc.assert(
    fc.property(
      fc.jsonValue(),
      (data) => void expect(keysOf(maskSecretsIn(data))).toEqual(keysOf(data)),
    ),
  );
});

test('masks the argument that follows a flag for a password', () => {
  expect(maskSecretsIn(['--password', 'swordfish', '--user', 'app', 'password', 'name'])).toEqual([
    '--password',
    '[redacted]',
    '--user',
    'app',
    'password',
    'name',
  ]);
});
