import path from 'node:path';
import { clusterComplaints } from '../compare/digest';
import type { Run } from '../model/run';
import { maskSecretsIn } from '../model/secrets';
import { createContext } from '../rules/engine/run-rules';
import { latencyTable } from '../rules/latency/table';
import { locateTests } from '../sources';
import { countBy, histogram } from '../store/query/aggregate';
import { countBefore, countOf, pageOf } from '../store/query/order';
import { readMasked } from './masked-records';
import { relatedQueries } from './related';
import { Session, type SessionOptions } from './session';
import { timelineOf } from './timeline';
import { buildTriage } from './triage';

/** Indexes a folder, an archive or one file. Throws `InputError` if none of it can be read. */
export async function openRun(runPath: string, options: SessionOptions = {}): Promise<Run> {
  return runOf(await openSession(runPath, options));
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

export function runOf(session: Session): Run {
  const run: Run = {
    triage: (request, signal) =>
      session.use(async ({ store, analysis }) =>
        buildTriage(session.path, store, await analysis(signal), request, signal),
      ),

    locateTests: ({ sourceRoots, testIds }, signal) =>
      session.use(async ({ analysis }) => {
        const wanted = new Set(testIds);
        const tests = (await analysis(signal)).tests.filter((test) => wanted.has(test.id));
        return locateTests({ roots: sourceRoots }, tests);
      }),

    timeline: async ({ signatureFiles }, signal) =>
      timelineOf(await run.triage({ signatureFiles }, signal)),

    latency: (_, signal) =>
      session.use(async ({ store, analysis }) => {
        const { job, tests } = await analysis(signal);
        return maskSecretsIn(await latencyTable(createContext(store, job, tests)));
      }),

    digest: async (_, signal) => ({
      ...(await session.use(({ store }) => clusterComplaints(store, signal))),
      latency: (await run.latency({}, signal)).rows,
    }),

    records: (request, signal) =>
      session.use(async ({ store, selections }) => {
        const matches = await selections.matches(request, signal);
        const records = await readMasked(
          store,
          pageOf(matches, Math.max(0, request.offset), request.limit),
        );
        return { total: countOf(matches), records };
      }),

    offsetOf: (request, signal) =>
      session.use(async ({ selections }) =>
        countBefore(await selections.matches(request, signal), request.time),
      ),

    countBy: (request, signal) =>
      session.use(async ({ selections }) => {
        const matches = await selections.matches(request, signal);
        return maskSecretsIn(countBy(matches, request.field, request));
      }),

    histogram: ({ query, range, buckets, splitBy }, signal) =>
      session.use(async ({ selections }) =>
        maskSecretsIn(
          histogram(await selections.matches({ query, range }, signal), range, buckets, splitBy),
        ),
      ),

    record: (request) =>
      session.use(async ({ store }) => {
        const id = 'id' in request ? request.id : store.recordAt(request.file, request.line);
        if (id === null || !store.has(id)) return null;
        const record = (await readMasked(store, [id]))[0]!;
        return { ...record, related: relatedQueries(record) };
      }),

    lines: ({ file, from, count }, signal) =>
      session.use(({ lines }) => lines.page(file, from, count, signal)),

    close: () => session.close(),
  };
  return run;
}
