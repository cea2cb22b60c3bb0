import type { ObjectName } from '../../cluster';
import { describeState } from '../../cluster/columns';
import { kindKey } from '../../cluster/identity/kinds';
import { oncePerRun } from '../../cluster/once';
import type {
  ListedObject,
  ObjectGroup,
  ObjectRow,
  ObjectScope,
  Paged,
} from '../../model/browsing';
import { entryFor, groupBy, once } from '../../model/collections';
import { SEVERITIES, type Severity } from '../../model/findings';
import { nodeTroubles } from '../../model/objects';
import type { ObjectAddress, Subject } from '../../model/subjects';
import { type AnalysedRun, findingsByObject, lastOverviews, toAddress } from './context';

interface Entry extends ObjectName {
  trouble?: ListedObject['trouble'];
  /** The bearer of the name that a finding is about. */
  address?: ObjectAddress;
}

/** Sorts `web-2` before `web-10`. */
const collator = once(() => new Intl.Collator('en', { numeric: true }));
const compareNames = (a: string, b: string): number => collator().compare(a, b);

/** Every name on record, with its trouble. No healthy object's body is read for it. */
const readDirectory = oncePerRun(async (run: AnalysedRun): Promise<Entry[]> => {
  const entries: Entry[] = (await run.cluster.everyName()).map((name) => ({ ...name }));
  const byName = groupBy(entries, ({ name }) => name);
  const mark = (subject: Subject, severity: Severity, text: string): Entry | undefined => {
    const entry = byName
      .get(subject.name)
      ?.find(
        ({ kind, namespace, cluster }) =>
          kind === subject.kind && namespace === subject.namespace && cluster === subject.cluster,
      );
    if (!entry || weight(entry.trouble?.severity) <= weight(severity)) return undefined;
    entry.trouble = { severity, text };
    return entry;
  };
  for (const [object, findings] of await findingsByObject(run)) {
    for (const { severity, title } of findings) {
      const entry = severity === 'info' ? undefined : mark(object, severity, title);
      if (entry) entry.address = await toAddress(object);
    }
  }
  for (const { cluster, nodes, operators, unwell } of await lastOverviews(run)) {
    const warn = (kind: string, name: string, problems: string[]): unknown =>
      problems.length > 0 &&
      mark({ kind, namespace: null, name, cluster }, 'warning', problems.join(', '));
    for (const node of nodes) warn('Node', node.name, nodeTroubles(node));
    for (const { name, problems } of operators) warn('ClusterOperator', name, problems);
    for (const object of unwell) mark({ ...object, cluster }, 'warning', object.problem);
  }
  return entries;
});

function weight(severity: Severity | null | undefined): number {
  return severity ? SEVERITIES.indexOf(severity) : SEVERITIES.length;
}

async function within(run: AnalysedRun, scope: ObjectScope): Promise<Entry[]> {
  const { cluster, namespace, kind } = scope;
  return (await readDirectory(run)).filter(
    (entry) =>
      (cluster === undefined || entry.cluster === cluster) &&
      (namespace === undefined || entry.namespace === namespace) &&
      (kind === undefined || entry.kind === kind),
  );
}

export async function groupObjects(
  request: ObjectScope & { by: keyof ObjectScope; limit: number },
  run: AnalysedRun,
): Promise<Paged<ObjectGroup>> {
  const groups = new Map<string | null, ObjectGroup>();
  for (const { [request.by]: name, trouble } of await within(run, request)) {
    const group = entryFor(groups, name, () => ({ name, count: 0, troubled: 0, worst: null }));
    group.count++;
    if (trouble) group.troubled++;
    if (trouble && weight(trouble.severity) < weight(group.worst)) group.worst = trouble.severity;
  }
  const sorted = [...groups.values()].sort(
    (a, b) => weight(a.worst) - weight(b.worst) || compareNames(a.name ?? '', b.name ?? ''),
  );
  return { total: sorted.length, items: sorted.slice(0, request.limit) };
}

export async function listObjects(
  request: ObjectScope & { limit: number },
  run: AnalysedRun,
): Promise<Paged<ObjectRow>> {
  const entries = (await within(run, request)).sort(
    (a, b) =>
      weight(a.trouble?.severity) - weight(b.trouble?.severity) || compareNames(a.name, b.name),
  );
  const items: ObjectRow[] = [];
  for (const listed of entries.slice(0, request.limit).map(toListed)) {
    const object = await run.cluster.find(listed.address, listed.address.time);
    const body = (await object?.snapshot())?.body;
    items.push({
      ...listed,
      status: body ? describeState(listed.address.kind, body) : null,
      deleted: (await object?.life())?.deleted ?? null,
    });
  }
  return { total: entries.length, items };
}

export async function searchObjects(
  { text, limit }: { text: string; limit: number },
  run: AnalysedRun,
): Promise<Paged<ListedObject>> {
  const entries = await readDirectory(run);
  const words = text
    .toLowerCase()
    .split(/[\s/]+/)
    .filter((word) => word && word !== '-n');
  const kinds = [...new Set(entries.map(({ kind }) => kind))];
  const tests = words.map((word) => {
    const spelt = kinds.filter((kind) => kindKey(kind) === kindKey(word));
    const begun = kinds.filter((kind) => kind.toLowerCase().startsWith(word));
    // How well the word fits: the lower, the better.
    return ({ kind, name, namespace, cluster }: Entry): number => {
      if (name === word || namespace === word || spelt.includes(kind)) return Number(name !== word);
      if (name.startsWith(word)) return 2;
      if (name.toLowerCase().includes(word) || begun.includes(kind)) return 3;
      return namespace?.includes(word) || cluster.toLowerCase().includes(word) ? 4 : Infinity;
    };
  });
  const byRank: Entry[][] = [];
  for (const entry of entries) {
    const fit = tests.reduce((total, test) => total + test(entry), 0);
    if (fit === Infinity) continue;
    const rank = (fit * 4 + weight(entry.trouble?.severity)) * 2 + Number(entry.kind !== 'Pod');
    (byRank[rank] ??= []).push(entry);
  }
  const found = byRank.flat();
  return { total: found.length, items: found.slice(0, limit).map(toListed) };
}

function toListed({ trouble = null, address, cluster, ...name }: Entry): ListedObject {
  return { address: address ?? { ...name, ...(cluster && { cluster }) }, trouble };
}
