import { expect, test } from 'vitest';
import { messageTemplate } from '../../../src/core/model/template';

test.each([
  ['dial tcp 10.0.0.1:443: i/o timeout', 'dial tcp <address>: i/o timeout'],
  ['dial tcp [fd00::1]:6443: refused', 'dial tcp <address>: refused'],
  ['pod web-6c9d7b58f4-t2xkq, pod dns-x9l2p', 'pod web-<id>, pod dns-<id>'],
  ['at 2026-03-10T09:00:00.12Z and 09:00:01', 'at <time> and <time>'],
  ['took 1m2.5s for 12 items', 'took <duration> for <n> items'],
  [
    'uid 2e72c1e4-490f-487e-8c2a-0b3c65fbab29 at 0xc000123 in fd73f0f83d4b',
    'uid <id> at <n> in <n>',
  ],
  ['x509: kube-proxy defaced\n  http2', 'x509: kube-proxy defaced http2'],
])('%s', (message, template) => {
  expect(messageTemplate(message)).toBe(template);
});
