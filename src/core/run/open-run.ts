import path from 'node:path';
import { withRereadable } from '../indexing/cache/piped';
import type { Run, RunRequests } from '../model/run';
import { maskForRun } from './known-secrets';
import { REQUESTS, type RunRow } from './requests';
import { parseRequest } from './schemas';
import { Session, type SessionOptions } from './session';

/** Indexes a folder, an archive or one file. Throws `InputError` if none of it can be read. */
export async function openRun(runPath: string, options: SessionOptions = {}): Promise<Run> {
  return requestsOnSession(await openSession(runPath, options));
}

/** Opens a run for the length of `work`. It may come through a pipe: `-` is standard input. */
export function withRun<Result>(
  runPath: string,
  options: SessionOptions,
  work: (run: Run) => Promise<Result>,
): Promise<Result> {
  return withRereadable(runPath, options.cacheDir, async (rereadable, cacheDir) => {
    const run = await openRun(rereadable, { ...options, cacheDir });
    return work(run).finally(() => run.close());
  });
}

export async function openSession(runPath: string, options: SessionOptions): Promise<Session> {
  const session = new Session(path.resolve(runPath), options);
  try {
    await session.use(() => undefined);
  } catch (error) {
    await session.close();
    throw error;
  }
  return session;
}

/** Every request passes here: it is checked against its schema, then answered from the session. */
export function requestsOnSession(session: Session): Run {
  const { path } = session;
  const methods = Object.entries<RunRow<unknown, unknown>>(REQUESTS).map(([name, row]) => [
    name,
    async (given: unknown, signal?: AbortSignal) => {
      const request = parseRequest(name, row.schema, given);
      return session.use(async (loaded) => {
        const reply = await row.answer(request, { ...loaded, path, run, signal });
        return row.needsMask ? maskForRun(loaded.store, reply) : reply;
      });
    },
  ]);
  const run = Object.fromEntries(methods) as RunRequests;
  return { ...run, close: () => session.close() };
}
