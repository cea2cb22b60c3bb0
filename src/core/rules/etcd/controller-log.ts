import { groupBy, stringAt } from '../../model/collections';
import type { FullRecord } from '../../model/records';
import type { Store } from '../../store/store';

/** One reconcile's look at a cluster's etcd. */
export interface Pass {
  first: FullRecord;
  /** The Machine that needs remediation. */
  machine?: string;
  members?: { names: string[]; record: FullRecord };
  projection?: { members: ProjectedMember[]; learners: number; record: FullRecord };
  /** The three-member minimum of releases to v0.3.16. */
  minimum?: FullRecord;
  refusal?: FullRecord;
  deletion?: FullRecord;
}

export interface ProjectedMember {
  name: string;
  machine: string | undefined;
  healthy: boolean;
}

export interface ClusterLog {
  namespace: string | undefined;
  name: string;
  passes: Pass[];
}

const MEMBERS = ['etcd cluster before remediation', 'etcd cluster current state'];
const PROJECTIONS = [
  'etcd cluster projected after remediation',
  'etcd cluster considering removal',
];
const MINIMUM = 'etcd cluster with less of 3 members';
const REFUSALS = [
  'etcd quorum loss. Skipping remediation',
  'etcd cluster health before remediation',
];
const DELETIONS = ['Remediating unhealthy machine', '(remediating unhealthy Machine)'];
const PASS_PHRASES = [...MEMBERS, ...PROJECTIONS, MINIMUM, ...REFUSALS, ...DELETIONS];
export const LEASE_PHRASES = ['ailed to renew lease', 'leader election lost'];
export const CONTROLLER_PHRASES = [...PASS_PHRASES, ...LEASE_PHRASES];

/** Two copies of a line differ by the time that each envelope took. */
const SAME_LINE_MS = 500;
/** With no reconcile id, lines further apart than this belong to different reconciles. */
const SAME_PASS_MS = 60_000;
const MEMBER_ITEM = /^(\S+) \((\S+|no machine)\)$/;
const ITEM_IN_BRACKETS = /[^\s[\]]+(?: \([^()]*\))?/g;

/** One controller's log serves many clusters. */
export async function readClusterLogs(store: Store): Promise<ClusterLog[]> {
  const records = await store.find({ source: ['log', 'journal'], phrases: PASS_PHRASES });
  const named = withoutCopies(records).flatMap((record) => {
    const cluster = clusterOf(record);
    return cluster ? [{ record, ...cluster }] : [];
  });
  return [...groupBy(named, (line) => `${line.namespace}/${line.name}`).values()].map((lines) => ({
    namespace: lines[0]!.namespace,
    name: lines[0]!.name,
    passes: toPasses(lines.map((line) => line.record)),
  }));
}

function withoutCopies(records: FullRecord[]): FullRecord[] {
  const latest = new Map<string, FullRecord>();
  return records.filter((record) => {
    const twin = latest.get(record.message);
    const apart = (record.time ?? 0) - (twin?.time ?? 0);
    if (twin && twin.file !== record.file && apart < SAME_LINE_MS) return false;
    latest.set(record.message, record);
    return true;
  });
}

function clusterOf({ fields }: FullRecord): Omit<ClusterLog, 'passes'> | undefined {
  const cluster = reference(fields.Cluster ?? fields.cluster);
  if (!cluster) return undefined;
  return { name: cluster.name, namespace: cluster.namespace ?? stringAt(fields, 'namespace') };
}

/** An object is spelled `name`, `namespace/name` or `{name, namespace}`. */
function reference(value: unknown): { name: string; namespace?: string } | undefined {
  if (typeof value !== 'string') {
    const name = stringAt(value, 'name');
    return name ? { name, namespace: stringAt(value, 'namespace') } : undefined;
  }
  const [name = '', namespace] = value.split('/').reverse();
  return name ? { name, namespace } : undefined;
}

function toPasses(records: FullRecord[]): Pass[] {
  const passes: Pass[] = [];
  for (const record of records) {
    const { fields } = record;
    const text = stringAt(fields, 'msg') ?? record.message;
    const says = (phrases: string[]): boolean => phrases.some((phrase) => text.includes(phrase));
    let pass = passes.at(-1);
    if (!pass || says(MEMBERS) || !continues(pass, record)) passes.push((pass = { first: record }));

    const projected = /after remediation of (\S+)/.exec(text)?.[1];
    pass.machine =
      reference(fields.Machine ?? fields.UnhealthyMachine ?? projected)?.name ?? pass.machine;
    if (says(MEMBERS)) {
      const names = listOf(fields.currentMembers);
      if (names.length > 0) pass.members = { names, record };
    } else if (says(PROJECTIONS)) {
      const members = [
        ...projectedMembers(fields.healthyMembers, true),
        ...projectedMembers(fields.unhealthyMembers, false),
      ];
      pass.projection = { members, learners: Number(fields.totalLearnerMembers ?? 0), record };
    } else if (says([MINIMUM])) pass.minimum = record;
    else if (says(REFUSALS)) pass.refusal = record;
    else if (says(DELETIONS)) pass.deletion = record;
  }
  return passes;
}

function continues({ first, refusal, deletion }: Pass, record: FullRecord): boolean {
  if (refusal || deletion) return false;
  const id = stringAt(record.fields, 'reconcileID');
  if (id) return id === first.fields.reconcileID;
  return (record.time ?? 0) - (first.time ?? 0) < SAME_PASS_MS;
}

/** Some releases print a list as `[a b]`. */
function listOf(value: unknown): string[] {
  if (Array.isArray(value)) return value.map(String);
  return typeof value === 'string' ? (value.match(ITEM_IN_BRACKETS) ?? []) : [];
}

/** Items such as "1 new member (worst case)" are not members. */
function projectedMembers(items: unknown, healthy: boolean): ProjectedMember[] {
  return listOf(items).flatMap((item) => {
    const [, name, machine] = MEMBER_ITEM.exec(item) ?? [];
    return name ? [{ name, machine: machine === 'no machine' ? undefined : machine, healthy }] : [];
  });
}
