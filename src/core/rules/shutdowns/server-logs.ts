import type { FullRecord, Row, TimeRange } from '../../model/records';
import type { Store } from '../../store/store';
import type { Paired } from './pairing';
import { instanceOfLine, LOG_SOURCES, sameInstance, withoutCopies } from './servers';

/** The lines of one server's own log that hold any of `phrases`, each once. */
export async function serverLines(
  store: Store,
  { instance, marks }: Paired,
  range: TimeRange,
  phrases: readonly string[],
): Promise<FullRecord[]> {
  const files = new Set(marks.map((mark) => mark.file));
  const isOwn = (row: Row): boolean => {
    const writer = instanceOfLine(row);
    if (!writer) return false;
    return writer.node || writer.pod ? sameInstance(writer, instance) : files.has(row.file);
  };
  const ids = await store.select({ source: LOG_SOURCES, ...range, phrases });
  return withoutCopies(await store.read(ids.filter((id) => isOwn(store.row(id)))));
}
