import path from 'node:path';
import type { Run, RunRequests } from '../model/run';
import { maskForRun } from './known-secrets';
import { REQUESTS, type Row } from './requests';
import { parseRequest } from './schemas';
import { Session, type SessionOptions } from './session';

/** These replies are built of masked parts, hold no text of the run, or show a file as it is. */
const NEEDS_NO_MASK = /^(?:triage|markdown|sarif|locateTests|records?|lines|excerpt|freshness)$/;

/** Indexes a folder, an archive or one file. Throws `InputError` if none of it can be read. */
export async function openRun(runPath: string, options: SessionOptions = {}): Promise<Run> {
  return requestsOnSession(await openSession(runPath, options));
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
  const methods = Object.entries<Row<unknown, unknown>>(REQUESTS).map(([name, row]) => [
    name,
    async (given: unknown, signal?: AbortSignal) => {
      const request = parseRequest(name, row.schema, given);
      return session.use(async (loaded) => {
        const reply = await row.answer(request, { ...loaded, path, run, signal });
        return NEEDS_NO_MASK.test(name) ? reply : maskForRun(loaded.store, reply);
      });
    },
  ]);
  const run = Object.fromEntries(methods) as RunRequests;
  return { ...run, close: () => session.close() };
}
