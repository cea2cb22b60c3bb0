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
  /** The KubeadmControlPlane's name. */
  controlPlane: string | undefined;
  passes: Pass[];
}

interface Reference {
  name: string;
  namespace?: string;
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
const FAILURES = ['Failed to remove etcd member', 'leadership to candidate machine'];
const PASS_PHRASES = [...MEMBERS, ...PROJECTIONS, MINIMUM, ...REFUSALS, ...DELETIONS, ...FAILURES];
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
    const cluster = namedCluster(record);
    return cluster ? [{ record, ...cluster }] : [];
  });
  return [...groupBy(named, (line) => `${line.namespace}/${line.name}`).values()].map((lines) => ({
    namespace: lines[0]!.namespace,
    name: lines[0]!.name,
    controlPlane: namedControlPlane(lines[0]!.record)?.name,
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

/** The error that ends a reconcile names the KubeadmControlPlane, but not always the cluster. */
export function concerns(
  record: FullRecord,
  { name, namespace, controlPlane }: ClusterLog,
): boolean {
  const cluster = namedCluster(record);
  const subject = cluster ?? namedControlPlane(record);
  if (!subject || subject.name !== (cluster ? name : controlPlane)) return false;
  return !namespace || !subject.namespace || subject.namespace === namespace;
}

function namedControlPlane({ fields }: FullRecord): Reference | undefined {
  const reconciled = fields.controller === 'kubeadmcontrolplane' ? fields.name : undefined;
  const found = reference(fields.KubeadmControlPlane ?? fields.kubeadmControlPlane ?? reconciled);
  return found && { ...found, namespace: found.namespace ?? stringAt(fields, 'namespace') };
}

function namedCluster({ fields }: FullRecord): Reference | undefined {
  const cluster = reference(fields.Cluster ?? fields.cluster);
  if (!cluster) return undefined;
  return { name: cluster.name, namespace: cluster.namespace ?? stringAt(fields, 'namespace') };
}

/** An object is spelled `name`, `namespace/name` or `{name, namespace}`. */
function reference(value: unknown): Reference | undefined {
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
      const names = parseList(fields.currentMembers);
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

/** Some releases print a list as `[a (m) b (n)]`, which the reader splits at every space. */
function parseList(value: unknown): string[] {
  const items = Array.isArray(value) ? value.map(String) : [];
  if (!items.some((item) => item.startsWith('('))) return items;
  return items.join(' ').match(ITEM_IN_BRACKETS) ?? [];
}

/** Items such as "1 new member (worst case)" are not members. */
function projectedMembers(items: unknown, healthy: boolean): ProjectedMember[] {
  return parseList(items).flatMap((item) => {
    const [, name, machine] = MEMBER_ITEM.exec(item) ?? [];
    return name ? [{ name, machine: machine === 'no machine' ? undefined : machine, healthy }] : [];
  });
}
