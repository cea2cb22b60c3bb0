import { term } from '../../core/model/query-text';
import type { FullRecord, Source, TimeRange } from '../../core/model/records';
import type { Groups, Triage } from '../../core/model/run';
import { formatCount, plural } from '../../core/model/text';
import { formatClock } from '../../core/model/time';
import type { OpenRun } from '../api';
import { distinctFileName, withoutSharedStart } from './labels';
import { icon, listNodes, severityIcon, type Children, type PanelNode } from './node';
import { fullRange, fullTime, shortRange } from './wording';

/** The fields that records are grouped by, each with its icon. */
const LEVEL_ICONS = {
  server: 'server-process',
  node: 'server',
  unit: 'gear',
  program: 'terminal',
  namespace: 'symbol-namespace',
  reason: 'tag',
  pod: 'package',
  container: 'symbol-method',
  file: 'file',
};
type Level = keyof typeof LEVEL_ICONS;

interface Shelf {
  label: string;
  icon: string;
  source: Source;
  filter?: string;
  levels: Level[];
}

const SHELVES: Shelf[] = [
  { label: 'Audit logs', icon: 'shield', source: 'audit', levels: ['server', 'node'] },
  { label: 'Journals', icon: 'notebook', source: 'journal', levels: ['node', 'unit'] },
  { label: 'Events', icon: 'bell', source: 'event', levels: ['namespace', 'reason'] },
  {
    label: 'Pod logs',
    icon: 'package',
    source: 'log',
    filter: 'pod:*',
    levels: ['namespace', 'pod', 'container'],
  },
  { label: 'Other logs', icon: 'output', source: 'log', filter: '-pod:*', levels: ['file'] },
];
const SHORT_NAMES: Partial<Record<Level, (name: string, siblings: string[]) => string>> = {
  node: withoutSharedStart,
  file: distinctFileName,
};
const GROUP_LIMIT = 5000;
const byName = new Intl.Collator('en', { numeric: true }).compare;

/** One row for each kind of record that the run has. */
export async function recordRoots(run: OpenRun, triage: Triage): Promise<Children> {
  const nodes: PanelNode[] = [];
  for (const shelf of SHELVES.filter(({ source }) => triage.records[source] > 0)) {
    const query = `source:${shelf.source} ${shelf.filter ?? ''}`.trim();
    const [all] = (await run.engine.countBy({ query, field: 'source', withRanges: true })).groups;
    if (!all) continue;
    nodes.push({
      ...groupNode(run, query, shelf.levels, { ...all, title: shelf.label }),
      label: shelf.label,
      icon: icon(shelf.icon),
    });
  }
  return { nodes, total: nodes.length };
}

function groupNode(
  run: OpenRun,
  query: string,
  levels: Level[],
  { title, count, range }: { title: string; count: number; range: TimeRange | null },
): Omit<PanelNode, 'label'> {
  return {
    key: query,
    run,
    query,
    description: [formatCount(count), range && shortRange(range)].filter(Boolean).join(' · '),
    details: [title, plural(count, 'record'), range && fullRange(range)],
    children: (limit) => groupsOrRecords(run, query, levels, limit),
  };
}

async function groupsOrRecords(
  run: OpenRun,
  query: string,
  [field, ...deeper]: Level[],
  limit: number,
): Promise<Children> {
  if (!field) {
    const { records, total } = await run.engine.records({ query, offset: 0, limit });
    return { nodes: records.map((record) => recordNode(run, record)), total };
  }
  const { groups } = await run.engine.countBy({
    query,
    field,
    limit: GROUP_LIMIT,
    withRanges: true,
  });
  // Entries that name no unit, such as the kernel's, still name a program.
  const withoutValue: Level[] = field === 'unit' ? ['program', ...deeper] : deeper;
  if (groups.every((group) => group.value === null)) {
    return groupsOrRecords(run, query, withoutValue, limit);
  }
  const values = groups.flatMap((group) => group.value ?? []);
  return listNodes(groups.toSorted(inBrowsingOrder), ({ value, ...extent }) => {
    const title = value ?? `No ${field}`;
    const narrowed = `${query} ${term(field, value)}`;
    return {
      ...groupNode(run, narrowed, value === null ? withoutValue : deeper, { ...extent, title }),
      label: SHORT_NAMES[field]?.(title, values) ?? title,
      icon: icon(LEVEL_ICONS[field]),
    };
  })(limit);
}

function inBrowsingOrder(a: Groups['groups'][0], b: Groups['groups'][0]): number {
  if (a.value === null || b.value === null) return a.value === null ? 1 : -1;
  return byName(a.value, b.value);
}

function recordNode(run: OpenRun, record: FullRecord): PanelNode {
  const { file, line, time, level, code = 0 } = record;
  const isError = level === 'error' || level === 'fatal' || code >= 500;
  const severity = isError ? 'error' : level === 'warning' || code === 429 ? 'warning' : undefined;
  const message = record.message.trim() || record.text;
  const gist = record.source === 'audit' ? describeRequest(record) : message;
  return {
    key: `record ${record.id}`,
    run,
    position: { file, line },
    label: time === null ? gist : `${formatClock(time)} ${gist}`,
    icon: severity ? severityIcon(severity) : icon('circle-small'),
    status: severity,
    details: [message, record.user, `${file}:${line}`, time !== null && fullTime(time)],
  };
}

/** The status and the resource come first, since a narrow panel cuts a URL before either. */
function describeRequest({ code, verb, resource, subresource, name, path }: FullRecord): string {
  const target = [resource, subresource].filter(Boolean).join('/') || path;
  return [code, verb, target, name].filter(Boolean).join(' ');
}
