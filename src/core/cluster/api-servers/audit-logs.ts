import { isSameNode } from '../../model/node-names';
import { Flag } from '../../model/records';
import type { Filter, Segment, Store } from '../../store/store';
import { agree } from '../../model/subjects';
import { parentFolder } from '../../model/text';
import { clusterOfFile } from '../identity/clusters';
import { oncePerRun } from '../once';
import type { ServerId } from './identity';
import type { Shutdown } from './shutdowns';

/** One node's lines in one audit file. */
interface AuditSource {
  file: string;
  server: string;
  node: string;
  annotated: boolean;
}

/** All the servers of one program in one cluster. */
type Fleet = Pick<ServerId, 'cluster' | 'program'>;

const allSources = oncePerRun(({ store }: { store: Store }) =>
  store.segments({ source: 'audit' }).flatMap(sourcesIn),
);

/** Selects one server's audit records, or null if the run has none. */
export function auditFilter(store: Store, shutdown: Shutdown): Filter | null {
  const { node } = shutdown.server;
  const sources = auditSources(store, shutdown.server);
  const base = fleetAuditFilter(store, shutdown.server);
  const own = sources.filter((source) => isSameNode(source.node, node));
  if (own.length > 0) return { ...base, node: [...new Set(own.map((source) => source.node))] };
  // Where either side has no name, the logs are the server's only if they can be no other's.
  const logs = shutdown.marks
    .filter((mark) => mark.from === 'log')
    .map((mark) => parentFolder(mark.file));
  const nameless = sources.filter((source) => !source.node);
  const beside = nameless.filter((source) => logs.includes(parentFolder(source.file)));
  if (beside.length > 0) return { ...base, file: beside.map((source) => source.file) };
  const hosts = new Set(sources.map((source) => source.node || parentFolder(source.file)));
  if (hosts.size !== 1) return null;
  return (node ? nameless.length > 0 : logs.length > 0) ? base : null;
}

/** Selects the audit records of all the servers of a program in a cluster. */
export function fleetAuditFilter(store: Store, fleet: Fleet): Filter {
  const file = auditSources(store, fleet).map((source) => source.file);
  return { source: 'audit', server: fleet.program, ...(fleet.cluster && { file }) };
}

/** Whether this build of a server marks late requests in its audit log. */
export function annotatesLateRequests(store: Store, fleet: Fleet): boolean {
  return auditSources(store, fleet).some((source) => source.annotated);
}

/** The hosts of a server's audit logs; '' for logs that name none. */
export function auditedHosts(store: Store, fleet: Fleet): string[] {
  return [...new Set(auditSources(store, fleet).map(({ node }) => node))];
}

function auditSources(store: Store, fleet: Fleet): AuditSource[] {
  return allSources({ store }).filter(
    ({ server, file }) =>
      server === fleet.program && agree(clusterOfFile(store, file), fleet.cluster),
  );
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
