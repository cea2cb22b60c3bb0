import { suiteDocuments } from '../formats/documents';
import type { Position } from '../model/records';
import type { Store } from '../store/store';

/** What a report states that a monitor or a measurement concluded: an observation like any other. */
export interface StatedVerdict extends Position {
  name: string;
  failed: boolean;
  /** Empty unless it failed, if only at first. */
  message: string;
  durationSec: number;
}

export function statedVerdicts(store: Store, names: RegExp): StatedVerdict[] {
  return store.documents(suiteDocuments).flatMap(({ file, data }) =>
    data.cases
      .filter(({ name, outcome }) => outcome !== 'skipped' && names.test(name))
      .map(({ name, line, outcome, failure = [], durationSec = 0 }) => {
        const message = failure.map(({ text }) => text).join('\n');
        return { file, line, name, failed: outcome === 'failed', message, durationSec };
      }),
  );
}
