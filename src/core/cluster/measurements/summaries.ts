import {
  type PeakUsage,
  startupDocuments,
  type StartupPhase,
  usageDocuments,
} from '../../formats/measurements';
import type { Position } from '../../model/records';
import type { Store } from '../../store/store';
import type { MeasurementFailure } from './failures';

/** The container of the control plane that used the most CPU. */
export function peakUsage(store: Store): (PeakUsage & Position) | undefined {
  const all = store.documents(usageDocuments).map(({ data, ...at }) => ({ ...at, ...data }));
  return all.sort((a, b) => b.cores - a.cores)[0];
}

/** From the summary that a failed measurement of pod start-up wrote. */
export function startupPhases(
  store: Store,
  { method, identifier, loadTest }: MeasurementFailure,
): (StartupPhase & Position)[] {
  const wanted = `${method}_${identifier}_${loadTest ?? ''}`;
  const all = store.documents(startupDocuments).map(({ data, ...at }) => ({ ...at, ...data }));
  const own = all.find(({ file }) => file.split(/[/!]/).at(-1)!.startsWith(wanted));
  return all.filter(({ file }) => file === own?.file);
}
