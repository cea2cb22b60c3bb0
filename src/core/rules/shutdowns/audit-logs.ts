import { Flag } from '../../model/records';
import type { Filter, Segment, Store } from '../../store/store';
import type { Paired } from './pairing';
import { sameHost } from './servers';

/** One node's lines in one audit file. */
interface AuditSource {
  file: string;
  server: string;
  node: string;
  annotated: boolean;
}

const sourcesOfStore = new WeakMap<Store, AuditSource[]>();

/** Selects one server's audit records, or null if the run has none. */
export function auditOf(store: Store, { instance, marks }: Paired): Filter | null {
  const { server, node } = instance;
  const sources = auditSources(store, server);
  const base = { source: 'audit', server } as const;
  const own = sources.filter((source) => sameHost(source.node, node));
  if (own.length > 0) return { ...base, node: [...new Set(own.map((source) => source.node))] };
  // Where either side has no name, the logs are the server's only if they can be no other's.
  const logs = marks.filter((mark) => mark.from === 'log').map((mark) => folderOf(mark.file));
  const nameless = sources.filter((source) => !source.node);
  const beside = nameless.filter((source) => logs.includes(folderOf(source.file)));
  if (beside.length > 0) return { ...base, file: beside.map((source) => source.file) };
  const hosts = new Set(sources.map((source) => source.node || folderOf(source.file)));
  if (hosts.size !== 1) return null;
  return (node ? nameless.length > 0 : logs.length > 0) ? base : null;
}

/** Whether this build of a server marks late requests in its audit log. */
export function annotatesLateRequests(store: Store, server: string): boolean {
  return auditSources(store, server).some((source) => source.annotated);
}

export function auditSources(store: Store, server: string): AuditSource[] {
  const all = sourcesOfStore.get(store) ?? store.segments({ source: 'audit' }).flatMap(sourcesIn);
  sourcesOfStore.set(store, all);
  return all.filter((source) => source.server === server);
}

/** It runs over every audit record, so it loads three small columns and no row. */
function sourcesIn(segment: Segment): AuditSource[] {
  const server = segment.text('server').values.find(Boolean) ?? '';
  // Only a file with a node's name before each line can hold several.
  const nodes = segment.text('node').values.filter(Boolean);
  const flags = segment.flags();
  let seen = 0;
  for (let i = 0; i < flags.length; i++) seen |= flags[i]!;
  const annotated = (seen & Flag.shutdownAnnotated) !== 0;
  const { file } = segment;
  return (nodes.length > 0 ? nodes : ['']).map((node) => ({ file, server, node, annotated }));
}

function folderOf(file: string): string {
  return file.slice(0, Math.max(file.lastIndexOf('/'), file.lastIndexOf('!')) + 1);
}
