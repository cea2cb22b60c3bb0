import { stat } from 'node:fs/promises';
import path from 'node:path';
import { InputError } from '../model/errors';
import type { RunRequests, SharingRequest, Triage } from '../model/run';
import { guard } from '../model/secrets';
import { AS_IT_IS, type Anonymize } from '../report/anonymize';
import { findingMarkdown, triageMarkdown } from '../report/markdown';
import { triageSarif } from '../report/sarif';
import { anonymizerFor } from '../report/share';

export async function markdownReport(
  run: RunRequests,
  { findingId, ...request }: SharingRequest & { findingId?: string },
  signal?: AbortSignal,
): ReturnType<RunRequests['markdown']> {
  const { triage, anonymize } = await prepare(run, request, signal);
  if (findingId === undefined) return { triage, text: guard(triageMarkdown(triage, anonymize)) };
  const finding = triage.findings.find(({ id }) => id === findingId);
  if (!finding) throw new InputError(`${triage.name} has no finding ${findingId}`);
  return { triage, text: guard(findingMarkdown(triage, finding, anonymize)) };
}

export async function sarifReport(
  run: RunRequests,
  request: SharingRequest,
  signal?: AbortSignal,
): ReturnType<RunRequests['sarif']> {
  const { triage, anonymize } = await prepare(run, request, signal);
  const isFolder = (await stat(triage.path).catch(() => null))?.isDirectory();
  const folders = {
    run: isFolder ? triage.path : path.dirname(triage.path),
    source: request.sourceRoots?.[0],
  };
  return { triage, log: guard(triageSarif(triage, folders, anonymize)) };
}

async function prepare(
  run: RunRequests,
  request: SharingRequest,
  signal?: AbortSignal,
): Promise<{ triage: Triage; anonymize: Anonymize }> {
  const triage = await run.triage(request, signal);
  return { triage, anonymize: request.anonymize ? await anonymizerFor(run, triage) : AS_IT_IS };
}
