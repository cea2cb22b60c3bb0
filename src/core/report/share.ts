import { mapText } from '../model/map-text';
import type { RunRequests, Triage } from '../model/run';
import { anonymizer, type Anonymize } from './anonymize';
import { namesIn } from './names';

/** An anonymizer for one run. Every shared form of the run gets the same placeholders from it. */
export async function anonymizerFor(run: RunRequests, triage: Triage): Promise<Anonymize> {
  const anonymize = anonymizer(await namesIn(run, triage));
  for (const { title, summary, evidence } of triage.findings) {
    mapText([title, summary, evidence], anonymize);
  }
  return anonymize;
}
