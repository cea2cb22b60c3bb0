import fc from 'fast-check';
import { expect, test } from 'vitest';
import { guard } from '../../../src/core/model/secrets';

const capital = (word) => word[0].toUpperCase() + word.slice(1);
const telling = fc.constantFrom(
  ...'password,passwd,passphrase,token,credentials,api key,access key,secret key,client secret,private key,auth token,signing key'.split(
    ',',
  ),
);
const words = fc
  .tuple(fc.constantFrom('', 'db ', 'shelf admin ', 'azure '), telling)
  .map((parts) => parts.join('').split(' '));
const name = fc.oneof(
  words.map((parts) => parts.join('_').toUpperCase()),
  words.map((parts) => parts.join('_')),
  words.map((parts) => parts.join('-')),
  words.map((parts) => parts.join('.')),
  words.map((parts) => parts.map(capital).join('')),
  words.map(([first, ...rest]) => first + rest.map(capital).join('')),
);
/** Made up. `qz` is in no name and no syntax, so any that is left is part of a secret. */
const secret = fc
  .stringMatching(/^(?:[a-z]{4,12}|[A-Za-z\d]{4,30}|[\da-f-]{8,36}|[\w!@#%^*+/~.-]{4,20})$/)
  .map((middle) => `qz${middle}qz`);

const SYNTAXES = [
  '--NAME=VALUE --wait',
  'run --NAME VALUE --wait',
  "run -NAME 'VALUE'",
  '+ export NAME=VALUE',
  'NAME="VALUE" ./run',
  'helm install --set a=b,global.NAME=VALUE,c=d',
  '{"NAME":"VALUE","a":1}',
  '{\n  "NAME" : "VALUE"\n}',
  '["--NAME", "VALUE"]',
  "{'NAME': 'VALUE'}",
  "connect(host='a', NAME=b'VALUE')",
  "os.environ['NAME'] = 'VALUE'",
  'a:\n  NAME: VALUE\n  b: c',
  'a:\n  NAME: >-\n    VALUE\n    VALUE\n  b: c',
  'env:\n- name: NAME\n  value: VALUE\n- name: A',
  '{"name": "NAME", "value": "VALUE"}',
  'EnvVar{Name:NAME,Value:VALUE,ValueFrom:nil,}',
  '    Environment:\n      NAME:    VALUE\n',
  '<a><NAME>VALUE</NAME></a>',
  '&lt;NAME&gt;VALUE&lt;/NAME&gt;',
  'args:\n  - --NAME\n  - VALUE',
  '[\n  "--NAME",\n  "VALUE"\n]',
  'login with NAME: VALUE (attempt 2)',
  '<a NAME="VALUE"/>',
  '<add key="NAME" value="VALUE"/>',
  '{User:a NAME:VALUE Port:1}',
  'map[a:b NAME:VALUE]',
  'main.Config{NAME:"VALUE"}',
  ' NAME: (string) (len=9) "VALUE",',
  '[main]\nNAME = VALUE\n',
  'GET https://a.test/b?NAME=VALUE&c=d',
  'Server=a;NAME=VALUE;Port=1',
  'host=a NAME=VALUE sslmode=off',
  '> X-NAME: VALUE',
  'http.Header{"NAME":[]string{"VALUE"}}',
  '{ NAME: "VALUE" }',
  ':NAME => "VALUE"',
  'postgres://a:VALUE@db:5432/b',
  'a:VALUE@tcp(db:3306)/b',
];
const asWritten = (text) => text;
const inJson = (text) => JSON.stringify({ log: text });
const coloured = (text) => text.replace(/[=:]/, '\x1b[0m$&');

test('a made-up secret under a sensitive name survives in no syntax', () => {
  fc.assert(
    fc.property(
      name,
      secret,
      fc.constantFrom(...SYNTAXES),
      fc.constantFrom('', 'step failed: ', '2026-03-10T09:00:00Z '),
      fc.constantFrom(asWritten, inJson, coloured),
      (name, value, syntax, lead, wrap) => {
        const text = syntax.replaceAll('NAME', name).replaceAll('VALUE', value);
        const guarded = guard(wrap(`${lead}${text}\nexit status 1`));
        expect(guarded).not.toContain('qz');
        expect(guarded).toContain('exit status 1');
        expect(guard(guarded)).toBe(guarded);
      },
    ),
    { numRuns: Math.max(3000, fc.readConfigureGlobal().numRuns ?? 0) },
  );
});

test('nor does it survive in parsed data', () => {
  fc.assert(
    fc.property(name, secret, (name, value) => {
      const data = [
        { [name]: value },
        { env: [{ name, value }] },
        { args: [`--${name}`, value] },
        { [name]: { value } },
        { path: `spec.${name}`, from: value, to: value },
      ];
      expect(JSON.stringify(guard(data))).not.toContain('qz');
    }),
  );
});
