import { expect, test } from 'vitest';
import { Client, Server } from '../../../src/core/model/channel';
import { QueryError } from '../../../src/core/model/errors';
import { pageHtml } from '../../../src/extension/webviews/page';

function pair(handlers) {
  let client;
  const send = (receiver) => (message) =>
    queueMicrotask(() => receiver().receive(JSON.parse(JSON.stringify(message))));
  const host = new Server(
    handlers,
    send(() => client),
  );
  return { host, loadPage: () => (client = new Client(send(() => host))) };
}
const settled = () => new Promise((resolve) => setTimeout(resolve));

test('replies reach their own callers, whatever their order', async () => {
  const client = pair({
    slow: async (n) => settled().then(() => n + 1),
    fast: (n) => n * 2,
  }).loadPage();
  expect(await Promise.all([client.request('slow', 1), client.request('fast', 5)])).toEqual([
    2, 10,
  ]);
});

test('a handler that throws gives an error reply, with the place in a query', async () => {
  const client = pair({
    query() {
      throw new QueryError('No such field', 3, 7);
    },
  }).loadPage();
  await expect(client.request('query')).rejects.toMatchObject({
    message: 'No such field',
    start: 3,
    end: 7,
  });
  await expect(client.request('constructor')).rejects.toThrow('Unknown request: constructor');
});

test('cancelling a request aborts its handler', async () => {
  let seen;
  const client = pair({ wait: (_, signal) => new Promise(() => (seen = signal)) }).loadPage();
  const request = new AbortController();
  const reply = client.request('wait', null, request.signal);
  await settled();
  request.abort();
  await expect(reply).rejects.toMatchObject({ name: 'AbortError' });
  await settled();
  expect(seen.aborted).toBe(true);
});

test('a new page never gets the reply meant for the page before', async () => {
  const finish = [];
  const { loadPage } = pair({
    echo: (text) => new Promise((done) => finish.push(() => done(text))),
  });
  void loadPage().request('echo', 'old');
  await settled();
  const reply = loadPage().request('echo', 'new');
  await settled();
  for (const done of finish) done();
  expect(await reply).toBe('new');
});

test('the latest event waits for the page and for its listener', async () => {
  const { host, loadPage } = pair({});
  host.emit('show', 1);
  host.emit('show', 2);
  const client = loadPage();
  await settled();
  const heard = [];
  client.on('show', (payload) => heard.push(payload));
  expect(heard).toEqual([2]);
});

test('the page denies by default and runs only the script with its own nonce', () => {
  const urls = { script: 'a.js', style: 'a.css', cspSource: 'self-source' };
  const html = pageHtml(urls);
  const nonce = /<script nonce="([^"]+)"/.exec(html)[1];
  expect(html).toContain(`default-src 'none'; script-src 'nonce-${nonce}';`);
  expect(html).not.toContain('unsafe');
  expect(pageHtml(urls)).not.toContain(nonce);
});
