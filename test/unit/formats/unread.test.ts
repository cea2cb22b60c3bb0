import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import type { FormatInput, Sink } from '../../../src/core/formats/format';
import { unreadFormats } from '../../../src/core/formats/unread';

async function read(content: string | Buffer, path = 'file') {
  const bytes = Buffer.from(content);
  const head = { path, bytes, text: bytes.toString(), complete: true };
  const format = unreadFormats.find((candidate) => candidate.recognises(head));
  const problems: string[] = [];
  const input = { head, chunks: async function* () {} } as unknown as FormatInput;
  await format?.read(input, { problem: (message) => void problems.push(message) } as Sink);
  return { format: format?.name, problems };
}

// All made up.
const LOG = 'I0310 09:00:00.000000 1 main.go:1] started\n'.repeat(20);
const NOISE = createHash('shake256', { outputLength: 2000 }).update('noise').digest();
const KEY = '-----BEGIN EC PRIVATE KEY-----\nbWFkZSB1cA==\n-----END EC PRIVATE KEY-----\n';
const KUBECONFIG = `apiVersion: v1
clusters:
- cluster: {server: "https://api.example:6443"}
kind: Config
users:
- name: admin
  user:
    client-key-data: bWFkZSB1cA==
`;

test.each([
  ['empty', ''],
  ['empty', '\r\n \n'],
  ['binary', NOISE],
  ['binary', '%PDF-1.7\n1 0 obj\n'],
  ['credential', KEY],
  ['credential', `-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n${KEY}`],
  ['credential', KUBECONFIG],
  ['credential', `$ cat kubeconfig\n${KUBECONFIG}`.replaceAll('\n', '\r\n')],
  ['credential', '{"kind":"Config","users":[{"user":{"token":"made-up"}}]}'],
  ['credential', '$ cat azure.json\n{\n  "cloud": "Public",\n  "aadClientSecret": "made-up"\n}\n'],
  ['credential', '{"auths":{"registry.example":{"auth":"bWFkZSB1cA=="}}}'],
  ['credential', '[default]\naws_access_key_id = A\naws_secret_access_key = made-up\n'],
  ['credential', 'eyJhbGciOiJub25lIn0.eyJzdWIiOiJ4In0.bWFkZS11cA\n'],
  ['html', '<!DOCTYPE html>\n<title>Intervals: errors and failures</title>'],
])('names a file as %s, with no problem (%#)', async (format, content) => {
  expect(await read(content)).toEqual({ format, problems: [] });
});

test.each([
  ['runs of NULs', `a\n${'\0'.repeat(30_000)}b\n\0\0\0c\n`],
  ['garbage above a log', Buffer.concat([NOISE, Buffer.from(LOG.repeat(30))])],
  ['colour', '\x1b[1m\x1b[31mF\x1b[0m\n'.repeat(50)],
  ['a legacy encoding', Buffer.from('\xee\xf8\xe8\xe1\xea\xe0\n'.repeat(50), 'latin1')],
  ['a binary journal', Buffer.concat([Buffer.from('LPKSHHRH'), NOISE])],
  ['a journal export', Buffer.concat([Buffer.from('__CURSOR=s=1\nMESSAGE\n'), NOISE])],
  ['a log that prints a key', LOG + KEY],
  ['a log that prints a kubeconfig', LOG + KUBECONFIG],
  ['a log that prints azure.json', `${LOG}{"aadClientSecret":"made-up"}`],
  ['a kubeconfig with no credential', KUBECONFIG.replace('client-key-data', 'client-key')],
  ['a log that prints a page', `${LOG}<html><title>404 Not Found</title></html>`],
  ['a log entry with an error', '{"ts":1,"error":{"code":500,"message":"failed"}}'],
  ['JUnit', '<?xml version="1.0"?><testsuite><testcase><error/></testcase></testsuite>'],
])('leaves %s to the other formats', async (_, content) => {
  expect((await read(content)).format).toBeUndefined();
});

test.each([
  ['HTML sign-in page ("Sign in")', '\n<!doctype html><title>Sign in</title>'],
  ['HTML sign-in page,', '<html><input type="password">'],
  [
    'HTML error page ("403 Forbidden")',
    'HTTP/2 403\r\na: b\r\n\r\n<html><title>403 Forbidden</title>',
  ],
  ['HTML page ("Bucket browser"), not what its name says', '<html><title>Bucket browser</title>'],
  [
    'error reply ("AccessDenied: Access denied.")',
    "<?xml version='1.0'?><Error><Code>AccessDenied</Code><Message>Access denied.</Message></Error>",
  ],
  ['error reply ("NoSuchKey")', '<Error><Code>NoSuchKey</Code></Error>'],
  ['error reply ("404: No such object")', '{"error":{"code":404,"message":"No such object"}}'],
  ['error reply ("Not Found")', '{"message":"Not Found","documentation_url":"https://a.example"}'],
])('a failed download is named: %s', async (phrase, content) => {
  expect((await read(content, 'audit-logs.tar')).problems).toEqual([
    expect.stringContaining(phrase),
  ]);
});

test('a compressed report is no failed download', async () => {
  expect((await read('<html><title>Report</title>', 'report.html.gz')).problems).toEqual([]);
});
