import { mapText } from '../model/map-text';
import type { RunRequests, Triage } from '../model/run';
import { anonymizer, type Anonymize, type OnReplace } from './anonymize';
import { namesIn } from './names';

/** An anonymizer for one run. Every shared form of the run gets the same placeholders from it. */
export async function anonymizerFor(
  run: RunRequests,
  triage: Triage,
  onReplace?: OnReplace,
): Promise<Anonymize> {
  const anonymize = anonymizer(await namesIn(run, triage), onReplace);
  for (const { title, summary, evidence } of triage.findings) {
    mapText([title, summary, evidence], anonymize);
  }
  return anonymize;
}
