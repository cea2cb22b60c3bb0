import { intervalDocuments } from '../formats/documents';
import { uniqueBy } from '../model/collections';
import type { Position, TimeRange } from '../model/records';
import type { Store } from '../store/store';

/** A time in which one of OpenShift's disruption monitors got no answer. */
export interface Disruption extends Position, TimeRange {
  backend: string;
  connection: string;
  message: string;
}

/** Oldest first. */
export function listDisruptions(store: Store): Disruption[] {
  const all = store.documents(intervalDocuments).flatMap(({ data, file, line }) => {
    const { locator, reason, level, message, from, to } = data;
    const name = locator['backend-disruption-name'] ?? locator.disruption;
    if (!name || level !== 'Error' || (reason && reason !== 'DisruptionBegan')) return [];
    const [, backend = name, kind] = /^(.+)-(new|reused)-connections$/.exec(name) ?? [];
    const connection = locator.connection ?? kind ?? 'new';
    return { file, line, backend, connection, message, from, to: to ?? from };
  });
  const once = uniqueBy(all, ({ backend, connection, from }) => `${backend} ${connection} ${from}`);
  return once.sort((a, b) => a.from - b.from);
}
