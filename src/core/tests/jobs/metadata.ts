import { openCluster } from '../../cluster';
import { jobDocuments, type JobMetadata } from '../../formats/documents';
import { stringAt } from '../../model/collections';
import type { Job, RunDocument } from '../../model/files';
import type { Store } from '../../store/store';
import type { LogLine } from './log-lines';

/** Words in job names, and the platform as OpenShift's Infrastructure spells it. */
const PLATFORMS: [RegExp, string][] = [
  [/\b(?:aws|rosa|eks|ec2|capa)\b/, 'AWS'],
  [/\b(?:azure\d?|aks|aro|capz)\b/, 'Azure'],
  [/\b(?:gcp|gce|gke|capg)\b/, 'GCP'],
  [/\b(?:vsphere|capv)\b/, 'VSphere'],
  [/\b(?:metal|baremetal)\b/, 'BareMetal'],
  [/\bopenstack\b/, 'OpenStack'],
  [/\bibmcloud\b/, 'IBMCloud'],
  [/\bpowervs\b/, 'PowerVS'],
  [/\bnutanix\b/, 'Nutanix'],
  [/\bovirt\b/, 'oVirt'],
  [/\bkind\b/, 'kind'],
];

/** The files that the job's pod wrote know best when it ran; the ProwJob includes time queued. */
const TRUST: JobMetadata['origin'][] = ['finished', 'started', 'prowjob', 'podinfo'];

const STEP_FOLDER = /(?:^|[/!])artifacts\/[^/!]+\/[^/!]+\/(?:finished|started)\.json$/;

export async function describeJob(store: Store): Promise<Job> {
  const metadata = outermostMetadata(store).map(({ data }) => data);
  const first = <Key extends keyof JobMetadata>(key: Key): NonNullable<JobMetadata[Key]> | null =>
    metadata.find((each) => each[key] != null)?.[key] ?? null;
  const name = first('name');
  return {
    name,
    build: first('build'),
    commit: first('commit'),
    result: first('result'),
    platform: (await platformOfCluster(store)) ?? platformInName(name ?? ''),
    url: first('url'),
    started: first('started'),
    finished: first('finished'),
  };
}

/**
 * The line of the job's metadata that says it failed. `isCause` is set where Prow also says why,
 * as it does when the job's pod was lost.
 */
export function failedJobRecord(store: Store): { line: LogLine; isCause: boolean } | null {
  const failed = outermostMetadata(store).filter(({ data }) => hasFailed(data));
  const described = failed.find(({ data }) => /\bpod\b/i.test(data.description ?? ''));
  const record = described ?? failed[0];
  if (!record) return null;
  const { file, line, data } = record;
  const text = described?.data.description ?? `The job ended in ${data.result}`;
  return { line: { file, line, text, time: data.finished ?? null }, isCause: !!described };
}

function hasFailed({ result }: JobMetadata): boolean {
  return result != null && result !== 'SUCCESS';
}

/** Steps write their own `finished.json` further down, and theirs is not the job's result. */
function outermostMetadata(store: Store): RunDocument<JobMetadata>[] {
  const documents = store.documents(jobDocuments).filter(({ file }) => !STEP_FOLDER.test(file));
  const folderDepth = (file: string): number => file.split(/[/!]/).length;
  const least = documents.reduce((depth, { file }) => Math.min(depth, folderDepth(file)), Infinity);
  return documents
    .filter(({ file, data }) => folderDepth(file) === least || data.origin === 'prowjob')
    .sort(
      ({ data: a }, { data: b }) =>
        TRUST.indexOf(a.origin) - TRUST.indexOf(b.origin) ||
        Number(hasFailed(b)) - Number(hasFailed(a)),
    );
}

async function platformOfCluster(store: Store): Promise<string | undefined> {
  const [infrastructure] = await openCluster(store).list('Infrastructure');
  const status = (await infrastructure?.snapshot())?.body.status;
  return stringAt(status, 'platformStatus', 'type') ?? stringAt(status, 'platform');
}

/** The last one named, because the repository's name comes before the test's. */
function platformInName(name: string): string | null {
  for (const word of name.toLowerCase().split(/[-_.]/).reverse()) {
    const platform = PLATFORMS.find(([pattern]) => pattern.test(word));
    if (platform) return platform[1];
  }
  return null;
}
