import { listAt, numberAt, stringAt, stringsAt, valueAt } from '../../model/collections';
import type { DocumentKind, Job } from '../../model/files';
import { parseInstant } from '../../model/time';
import type { Format } from '../format';
import { parseItem, readItems, tryParseItem } from './syntax';
import { jsonItemsIn, readOpening } from './syntax/opening';

/** What one of Prow's files says of the job. Each step of a job may have its own. */
export interface JobMetadata extends Partial<Omit<Job, 'platform'>> {
  origin: 'prowjob' | 'started' | 'finished' | 'podinfo';
  /** Prow's word on the result, such as `Pod pending timeout.` */
  description?: string;
}

export const jobDocuments: DocumentKind<JobMetadata> = { name: 'job' };

const POD_INFO = 'podinfo.json';
const COMMIT = /\b[0-9a-f]{40}\b/g;
const STARTED_KEYS = ['repos', 'repo-commit', 'repo-version', 'job-version', 'pull'];
const LARGEST_IN_SECONDS = 1e11;
const RESULT = /^(?:SUCCESS|FAILURE|ABORTED|ERROR)$/i;

function toMetadata(data: unknown, path: string): JobMetadata | null {
  if (stringAt(data, 'kind') === 'ProwJob') return fromProwJob(data);
  if (path.endsWith(POD_INFO)) return fromJobPod(valueAt(data, 'pod', 'status'));
  const timestamp = numberAt(data, 'timestamp');
  if (timestamp === undefined) return null;
  const time = timestamp > LARGEST_IN_SECONDS ? timestamp : timestamp * 1000;
  const passed = valueAt(data, 'passed');
  const result = resultIn(stringAt(data, 'result'));
  if (result || (typeof passed === 'boolean' && path.endsWith('finished.json'))) {
    return {
      origin: 'finished',
      finished: time,
      result: result ?? (passed ? 'SUCCESS' : 'FAILURE'),
      commit: stringAt(data, 'revision')?.match(COMMIT)?.[0],
    };
  }
  if (!path.endsWith('started.json') && !STARTED_KEYS.some((key) => valueAt(data, key)))
    return null;
  // `base:sha,pull:sha` ends with the commit under test; `repo-commit` is a throwaway merge.
  const refs = Object.values(stringsAt(data, 'repos')).find((each) => each.includes(','));
  return {
    origin: 'started',
    started: time,
    commit: refs?.match(COMMIT)?.at(-1) ?? stringAt(data, 'repo-commit'),
  };
}

function resultIn(text = ''): string | undefined {
  return RESULT.test(text) ? text.toUpperCase() : undefined;
}

function fromProwJob(data: unknown): JobMetadata {
  const refs = valueAt(data, 'spec', 'refs') ?? listAt(data, 'spec', 'extra_refs')[0];
  return {
    origin: 'prowjob',
    name: stringAt(data, 'spec', 'job'),
    build: stringAt(data, 'status', 'build_id'),
    commit: stringAt(listAt(refs, 'pulls')[0], 'sha') ?? stringAt(refs, 'base_sha'),
    // The uploaded copy is often written while the job still runs.
    result: resultIn(stringAt(data, 'status', 'state')),
    description: stringAt(data, 'status', 'description'),
    url: stringAt(data, 'status', 'url'),
    started: parseInstant(valueAt(data, 'status', 'startTime')),
    finished: parseInstant(valueAt(data, 'status', 'completionTime')),
  };
}

/** Null unless the pod was lost, which its own log cannot tell. */
function fromJobPod(status: unknown): JobMetadata | null {
  const isKilled = listAt(status, 'containerStatuses').some(
    (container) => stringAt(container, 'state', 'terminated', 'reason') === 'OOMKilled',
  );
  const isEvicted = stringAt(status, 'reason') === 'Evicted';
  if (!isKilled && !isEvicted) return null;
  const fate = isEvicted ? `evicted. ${stringAt(status, 'message') ?? ''}` : 'OOMKilled.';
  return { origin: 'podinfo', result: 'FAILURE', description: `Job pod was ${fate}` };
}

export const jobFormat: Format = {
  name: 'job',
  dependsOnPath: true,
  recognises(head) {
    const opening = readOpening(head);
    if (opening?.syntax !== 'json') return false;
    if (/^\s*\{[^{]*"kind": ?"ProwJob"/.test(opening.text)) return true;
    if (head.path.endsWith(POD_INFO)) return /^\s*\{\s*"pod":/.test(opening.text);
    if (!head.complete || !opening.text.includes('"timestamp"')) return false;
    const [text = '', ...others] = jsonItemsIn(head);
    return others.length === 0 && !!toMetadata(tryParseItem({ syntax: 'json', text }), head.path);
  },
  read: (input, sink) =>
    readItems(input, 'json', sink, (item) => {
      const metadata = toMetadata(parseItem(item), input.head.path);
      if (!metadata) return;
      sink.document(jobDocuments, item.line, metadata);
      if (metadata.started) sink.noteDate(metadata.started);
      if (metadata.finished) sink.noteDate(metadata.finished);
    }),
};
