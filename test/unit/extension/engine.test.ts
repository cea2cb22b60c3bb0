import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { InputError, QueryError } from '../../../src/core/model/errors';
import { isAbort } from '../../../src/extension/engine/engine-process';
import { RemoteRun } from '../../../src/extension/engine/remote-run';

const folder = mkdtempSync(path.join(tmpdir(), 'inquest-engine-'));
const script = path.join(folder, 'engine.js');

beforeAll(async () => {
  const entry = path.join(import.meta.dirname, 'fake-engine.ts');
  await build({ entryPoints: [entry], outfile: script, bundle: true, platform: 'node' });
});
afterAll(() => rmSync(folder, { recursive: true }));

function open(runPath = 'run') {
  const events = [];
  const output = [];
  const listener = {
    onStart: () => undefined,
    onProgress: (progress) => events.push(progress),
    onOutput: (text) => output.push(text),
  };
  const run = new RemoteRun(script, () => ({ path: runPath }), listener);
  onTestFinished(async () => {
    await run.close();
    expect(output).toEqual([]);
  });
  const ask = (query, signal?) => run.requests.records({ query, offset: 0, limit: 1 }, signal);
  return { run, ask, events };
}

it('passes progress on', async () => {
  const { ask, events } = open();
  await ask('');
  expect(events).toMatchObject([{ bytesDone: 1, bytesTotal: 2 }]);
});

it('keeps the class and offsets of a query error', async () => {
  const error = await open()
    .ask('bad')
    .catch((error) => error);
  expect(error).toBeInstanceOf(QueryError);
  expect(error).toMatchObject({ message: 'Unknown field', start: 3, end: 7 });
});

it('fails a call with the reason that the run did not open', async () => {
  const error = await open('missing')
    .ask('')
    .catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toBe('missing: no such file or folder');
});

it('cancels a call in the engine', async () => {
  const { ask } = open();
  const controller = new AbortController();
  const waiting = ask('wait', controller.signal);
  await ask('');
  controller.abort();
  await expect(waiting).rejects.toSatisfy(isAbort);
  await expect.poll(async () => (await ask('')).cancelled).toBe(1);
});

it('reports a crash, and starts again on the next call', async () => {
  const { ask } = open();
  const { pid } = await ask('');
  await expect(ask('crash')).rejects.toThrow('stopped unexpectedly (exit code 9)');
  expect((await ask('')).pid).not.toBe(pid);
});

it('ends the process on closing, and starts no other', async () => {
  const { run, ask } = open();
  const { pid } = await ask('');
  const waiting = expect(ask('wait')).rejects.toSatisfy(isAbort);
  await run.close();
  await waiting;
  expect(() => process.kill(pid, 0)).toThrow('ESRCH');
  await expect(ask('')).rejects.toSatisfy(isAbort);
});

it('rests only when idle', async () => {
  const { run, ask } = open();
  const { pid } = await ask('');
  const busy = ask('');
  await run.rest();
  expect((await busy).pid).toBe(pid);
  await run.rest();
  expect((await ask('')).pid).not.toBe(pid);
});

it('re-indexes once, not on every later start', async () => {
  const { run, ask } = open();
  await run.reset(true);
  expect((await ask('')).reindex).toBe(true);
  await run.rest();
  expect((await ask('')).reindex).toBe(false);
});
