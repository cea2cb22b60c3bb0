import * as z from 'zod/mini';
import { clusterComplaints } from '../compare/digest';
import type { RunRequests } from '../model/run';
import { latencyTable } from '../cluster/measurements';
import { locateTests } from '../sources';
import { countBy, histogram } from '../store/query/aggregate';
import { countBefore, countMatches, takePage } from '../store/query/order';
import { readExcerpt } from './excerpt';
import { changeOnDisk, fingerprintInputs } from './freshness';
import { readMasked } from './masked-records';
import { answerObject, answerPodLog } from './objects';
import { analysedRun } from './objects/context';
import { groupObjects, listObjects, searchObjects } from './objects/directory';
import { drawFinding } from './objects/lanes';
import { linkObjects } from './objects/links';
import { objectBody, objectPage } from './objects/page';
import { relatedQueries } from './related';
import { markdownReport, sarifReport } from './reports';
import {
  address,
  count,
  limit,
  optionalText,
  place,
  position,
  range,
  scope,
  selection,
  sharing,
  workspace,
} from './schemas';
import type { Loaded } from './session';
import type { Row } from './table';
import { timelineSpans } from './timeline';
import { buildTriage } from './triage';

/** What a request is answered from. `run` is for building on other requests. */
export interface Asked extends Loaded {
  path: string;
  run: RunRequests;
  signal?: AbortSignal;
}

export interface RunRow<Request, Reply> extends Row<Request, Reply, Asked> {
  /** False if the reply is built of masked parts, holds no text of the run, or shows a file as it is. */
  needsMask: boolean;
}

type Table = {
  [Name in keyof RunRequests]: RunRow<
    Parameters<RunRequests[Name]>[0],
    Awaited<ReturnType<RunRequests[Name]>>
  >;
};

/** All that can be asked of a run, by the command line, the editor and agents alike. */
export const REQUESTS: Table = {
  triage: {
    needsMask: false,
    schema: z.object(workspace),
    answer: async (request, { path, store, analysis, signal }) =>
      buildTriage(path, store, await analysis(signal), request, signal),
  },

  markdown: {
    needsMask: false,
    schema: z.object({ ...sharing, findingId: z.optional(z.string()) }),
    answer: (request, { run, signal }) => markdownReport(run, request, signal),
  },

  sarif: {
    needsMask: false,
    schema: z.object(sharing),
    answer: (request, { run, signal }) => sarifReport(run, request, signal),
  },

  locateTests: {
    needsMask: false,
    schema: z.object({ sourceRoots: z.array(z.string()), testIds: z.array(z.string()) }),
    async answer({ sourceRoots, testIds }, { analysis, signal }) {
      const wanted = new Set(testIds);
      const tests = (await analysis(signal)).tests.filter((test) => wanted.has(test.id));
      return locateTests({ roots: sourceRoots }, tests);
    },
  },

  timeline: {
    needsMask: true,
    schema: z.object(workspace),
    answer: async ({ signatureFiles }, { run, signal }) =>
      timelineSpans(await run.triage({ signatureFiles }, signal)),
  },

  object: {
    needsMask: true,
    schema: z.object({
      ...place,
      kind: optionalText,
      name: optionalText,
      at: z.optional(z.number()),
    }),
    answer: async (request, asked) => answerObject(request, await analysedRun(asked), asked.signal),
  },

  objectGroups: {
    needsMask: true,
    schema: z.object({ ...scope, by: z.enum(['cluster', 'namespace', 'kind']), limit }),
    answer: async (request, asked) => groupObjects(request, await analysedRun(asked)),
  },

  objectRows: {
    needsMask: true,
    schema: z.object({ ...scope, limit }),
    answer: async (request, asked) => listObjects(request, await analysedRun(asked)),
  },

  findObjects: {
    needsMask: true,
    schema: z.object({ text: z.string(), limit }),
    answer: async (request, asked) => searchObjects(request, await analysedRun(asked)),
  },

  objectPage: {
    needsMask: true,
    schema: address,
    answer: async (request, asked) => objectPage(request, await analysedRun(asked)),
  },

  objectBody: {
    needsMask: true,
    schema: z.object({ address, at: z.object(position) }),
    answer: async (request, asked) => objectBody(request, await analysedRun(asked)),
  },

  objectLinks: {
    needsMask: true,
    schema: z.object({
      texts: z.array(z.string()),
      about: z.array(address),
      time: z.nullish(z.number()),
      file: optionalText,
    }),
    answer: async (request, asked) => linkObjects(request, await analysedRun(asked)),
  },

  findingLanes: {
    needsMask: true,
    schema: z.object({ findingId: z.string(), limit }),
    answer: async (request, asked) => drawFinding(request, await analysedRun(asked)),
  },

  podLog: {
    needsMask: true,
    schema: z.object({
      ...place,
      name: z.string(),
      uid: optionalText,
      container: optionalText,
      offset: count,
      limit,
    }),
    answer: (request, { store }) => answerPodLog(request, store),
  },

  latency: {
    needsMask: true,
    schema: z.object({}),
    answer: (_, { store }) => latencyTable(store),
  },

  digest: {
    needsMask: true,
    schema: z.object({}),
    answer: async (_, { store, run, signal }) => ({
      ...(await clusterComplaints(store, signal)),
      latency: (await run.latency({}, signal)).rows,
    }),
  },

  records: {
    needsMask: false,
    schema: z.object({ ...selection, offset: count, limit }),
    async answer(request, { store, selections, signal }) {
      const matches = await selections.matches(request, signal);
      const records = await readMasked(store, takePage(matches, request.offset, request.limit));
      return { total: countMatches(matches), records };
    },
  },

  offsetAtTime: {
    needsMask: true,
    schema: z.object({ ...selection, time: z.number() }),
    answer: async (request, { selections, signal }) =>
      countBefore(await selections.matches(request, signal), request.time),
  },

  countBy: {
    needsMask: true,
    schema: z.object({
      ...selection,
      field: z.string(),
      limit: z.optional(limit),
      withRanges: z.optional(z.boolean()),
    }),
    answer: async (request, { selections, signal }) =>
      countBy(await selections.matches(request, signal), request.field, request),
  },

  values: {
    needsMask: true,
    schema: z.object({
      ...selection,
      field: z.string(),
      containing: z.optional(z.string()),
      limit,
    }),
    async answer(request, { selections, signal }) {
      const { total, groups } = countBy(await selections.matches(request, signal), request.field);
      const part = request.containing?.toLowerCase();
      const found = groups.filter(
        ({ value }) => value && (!part || value.toLowerCase().includes(part)),
      );
      const values = found
        .slice(0, request.limit)
        .map(({ value, count }) => ({ value: value!, count }));
      return { total, distinct: found.length, values };
    },
  },

  histogram: {
    needsMask: true,
    schema: z.object({ ...selection, range, buckets: count, splitBy: z.optional(z.string()) }),
    answer: async ({ query, range, buckets, splitBy }, { selections, signal }) =>
      histogram(await selections.matches({ query, range }, signal), range, buckets, splitBy),
  },

  record: {
    needsMask: false,
    schema: z.union([z.object({ id: z.number() }), z.object(position)]),
    async answer(request, { store }) {
      const id = 'id' in request ? request.id : store.recordAt(request.file, request.line);
      if (id === null || !store.has(id)) return null;
      const record = (await readMasked(store, [id]))[0]!;
      return { ...record, related: relatedQueries(record) };
    },
  },

  lines: {
    needsMask: false,
    schema: z.object({ file: position.file, from: z.number(), count: limit }),
    answer: ({ file, from, count }, { lines, signal }) => lines.page(file, from, count, signal),
  },

  excerpt: {
    needsMask: false,
    schema: z.object({ file: position.file, from: z.int().check(z.minimum(1)), count }),
    answer: (request, asked) => readExcerpt(asked, request, asked.signal),
  },

  freshness: {
    needsMask: false,
    schema: z.object({}),
    answer: async (_, { path, inputs }) => ({
      fingerprint: fingerprintInputs(inputs),
      change: await changeOnDisk(path, inputs),
    }),
  },
};
