import type { FullRecord, Row, TimeRange } from '../../model/records';
import type { Filter, Store } from '../../store/store';
import type { Paired } from './pairing';
import { instanceOfLine, LOG_SOURCES, sameHost, sameInstance, withoutCopies } from './servers';

/** Selects one server's audit records, or null if the run has none. */
export function auditOf(store: Store, { instance, marks }: Paired): Filter | null {
  const { server, node } = instance;
  const sources = auditSources(store).filter((source) => source.server === server);
  const base = { source: 'audit', server } as const;
  const own = sources.filter((source) => sameHost(source.node, node));
  if (own.length > 0) return { ...base, node: own.map((source) => source.node) };
  // Where either side has no name, the logs are the server's only if they can be no other's.
  const logs = marks.filter((mark) => mark.from === 'log').map((mark) => folderOf(mark.file));
  const nameless = sources.filter((source) => !source.node);
  const beside = nameless.filter((source) => logs.includes(folderOf(source.file)));
  if (beside.length > 0) return { ...base, file: beside.map((source) => source.file) };
  const hosts = new Set(sources.map((source) => source.node || folderOf(source.file)));
  if (hosts.size !== 1) return null;
  return (node ? nameless.length > 0 : logs.length > 0) ? base : null;
}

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

interface AuditSource {
  file: string;
  server: string;
  node: string;
}

const sourcesOfStore = new WeakMap<Store, AuditSource[]>();

/** Which servers and nodes each audit file holds lines of. */
export function auditSources(store: Store): AuditSource[] {
  const known = sourcesOfStore.get(store);
  if (known) return known;
  const sources = new Map<string, AuditSource>();
  for (const segment of store.segments({ source: 'audit' })) {
    const { file } = segment;
    const { server = '', node = '' } = store.row(segment.firstId);
    // Only a file with a node's name before each line can hold several.
    const nodes = node ? segment.text('node').values.filter(Boolean) : [''];
    for (const name of nodes) sources.set(`${file}/${name}`, { file, server, node: name });
  }
  sourcesOfStore.set(store, [...sources.values()]);
  return auditSources(store);
}

function folderOf(file: string): string {
  return file.slice(0, Math.max(file.lastIndexOf('/'), file.lastIndexOf('!')) + 1);
}
