import { expect, test } from 'vitest';
import { intervalDocuments } from '../../../src/core/formats/documents';
import { openFiles } from '../../support/run';

const times = { level: 'Warning', from: '2026-03-10T09:00:00Z', to: null };
const strings = { locator: 'ns/shop pod/cart-0', message: 'reason/Killing Stopping app' };
const locator = { type: 'Pod', keys: { namespace: 'shop', pod: 'cart-0' } };
const message = { reason: 'Killing', humanMessage: 'Stopping app', annotations: {} };

test.each([
  ['strings', strings],
  ['both', { ...strings, tempStructuredLocator: locator, tempStructuredMessage: message }],
  ['objects', { locator, message }],
])('reads intervals written as %s', async (_, item) => {
  const text = JSON.stringify({ items: [{ ...times, ...item }] }, null, 2);
  const { store, triage } = await openFiles({ 'e2e-events.json': text });
  expect(triage.files[0]).toMatchObject({ format: 'intervals', records: 1 });
  expect(store.documents(intervalDocuments)).toMatchObject([
    {
      line: 3,
      data: {
        locator: { namespace: 'shop', pod: 'cart-0' },
        reason: 'Killing',
        message: 'Stopping app',
        from: Date.parse(times.from),
        to: null,
      },
    },
  ]);
});
