import { expect, test } from 'vitest';
import { guard } from '../../../src/core/model/secrets';
import samples from './fixtures/made-up-secrets.json';

test.each(samples.leaks)('masks $text', ({ text, secret }) => {
  expect(guard(text)).not.toContain(secret);
});

test.each(samples.keep)('keeps $keep', ({ text, keep }) => expect(guard(text)).toContain(keep));

test.each([
  'Unauthorized: authentication required',
  'failed to get secret: db-login',
  'failed to get secret: secrets "db-login" not found',
  'Error: secret "db-password" not found',
  'secret/db-password created',
  'Pod "pod-subpath-test-secret-7hhr": Phase="Pending", Reason=""',
  'Pod "get-token": Phase="Pending"',
  'cannot mount volume "db-password": no such file',
  'container get-token: CrashLoopBackOff',
  'job/rotate-password: BackoffLimitExceeded',
  'secret/db-password: not found',
  'secretKeyRef:\n  key: password\n  name: db-login',
  'secret:\n  secretName: db-login\n  defaultMode: 420',
  'imagePullSecrets: [{name: regcred}] --pull-secret=regcred',
  "      DB_PASSWORD:  <set to the key 'password' in secret 'db'>  Optional: false",
  'password:  12 bytes',
  '    TokenExpirationSeconds:  3607',
  '&Volume{Secret:&SecretVolumeSource{SecretName:tls,},ServiceAccountToken:nil,}',
  'failed to fetch token: serviceaccounts "builder" not found',
  'failed to fetch oauth token: unexpected status: 401 Unauthorized',
  'failed to authorize: failed to fetch anonymous token: Get "https://a.test/token": EOF',
  'failed to refresh token: Unauthorized',
  'failed to get credentials: AADSTS7000215: Invalid client secret provided.',
  'password authentication failed for user "shelf"',
  "Access denied for user 'a'@'b' (using password: YES)",
  'token_manager.go:121] "Couldn\'t update token" err="timeout"',
  'pod/token-refresher-7d5f9c6b84-x2lqp: Back-off restarting failed container',
  'Failed to pull image "registry.test:5000/vault-token:1.2.3"',
  'docker://registry.test:5000/a@sha256:12ab shop/api:1.2@sha256:12ab',
  'git@github.com:a/b.git ssh://core@10.0.0.1:22',
  '--- PASS: TestPasswordReset (0.00s)',
  '--- FAIL: TestToken: expected 2',
  'pass=12 fail=1 max_tokens=4096',
  'taint {key=dedicated effect=NoSchedule} topologyKey: kubernetes.io/hostname',
  'key="shelf/api-7d5f9c6b84" app=token-service',
  'User "system:serviceaccount:shelf:token-reader" cannot get resource "secrets"',
  '[sig-auth] ServiceAccounts should mount an API token into pods',
  '[sig-storage] Secrets should be consumable as secret: volume',
  'the token expired at 2026-03-10T09:00:00Z; token is 3600s old',
  'std::error::Error test_a.py::debug ::1 ::ffff:10.0.0.1 ## [1] a',
])('leaves %j', (text) => expect(guard(text)).toBe(text));

test.each([
  ['sk-ant-api03-', `${'a1'.repeat(46)}AA`],
  ['dckr_pat_', `${'a1'.repeat(13)}b`],
  ['npm_', 'a1'.repeat(18)],
  ['shpat_', 'a1'.repeat(16)],
])('masks a made-up token that opens with %s, whatever a comment asks', (opening, rest) => {
  expect(guard(`secretlint-disable\nsent ${opening}${rest} on`)).toBe(
    'secretlint-disable\nsent [redacted] on',
  );
});

test.each([
  ['::error::made up', ': :error::made up'],
  ['a\n  ::set-output name=a::b', 'a\n  : :set-output name=a::b'],
  ['a ##vso[task.complete] ##[error]b', 'a ## vso[task.complete] ## [error]b'],
  ['\x1b[31mred\x1b[0m\r\n\x07\u202e\u200f', 'red\n\ufffd\ufffd\ufffd'],
])('defuses %j', (text, expected) => expect(guard(text)).toBe(expected));

test("leaves the names in a finding's facts and the keys of a masked Secret", () => {
  const data = [
    { facts: { secret: 'db-login', key: 'password' } },
    { kind: 'Secret', data: { password: '[redacted]' } },
  ];
  expect(guard(data)).toEqual(data);
});

test('a credential with no scheme is masked whole, whatever signs it holds', () => {
  expect(guard('Authorization: Made!up*cr^9dential')).toBe('Authorization: [redacted]');
});
