import { suiteDocuments } from '../formats/documents';
import type { Position } from '../model/records';
import type { Store } from '../store/store';

/**
 * origin's monitors and ClusterLoaderV2's measurements observe the cluster, but write what they saw
 * as cases of a JUnit report. Only `cluster/` reads these, and it passes on no other case.
 */
export interface MonitorEntry extends Position {
  name: string;
  failed: boolean;
  /** Empty unless it failed, if only at first. */
  message: string;
  durationSec: number;
}

export function readMonitorEntries(store: Store, names: RegExp): MonitorEntry[] {
  return store.documents(suiteDocuments).flatMap(({ file, data }) =>
    data.cases
      .filter(({ name, outcome }) => outcome !== 'skipped' && names.test(name))
      .map(({ name, line, outcome, failure = [], durationSec = 0 }) => {
        const message = failure.map(({ text }) => text).join('\n');
        return { file, line, name, failed: outcome === 'failed', message, durationSec };
      }),
  );
}
