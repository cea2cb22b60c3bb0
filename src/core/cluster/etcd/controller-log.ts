import { groupBy, stringAt } from '../../model/collections';
import type { FullRecord } from '../../model/records';
import { agree } from '../../model/subjects';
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

export interface ClusterLog extends Reference {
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
export const CONTROLLER_PHRASES = [
  ...MEMBERS,
  ...PROJECTIONS,
  MINIMUM,
  ...REFUSALS,
  ...DELETIONS,
  ...FAILURES,
];

/** Two copies of a line differ by the time that each envelope took. */
const SAME_LINE_MS = 500;
/** With no reconcile id, lines further apart than this belong to different reconciles. */
const SAME_PASS_MS = 60_000;
const MEMBER_ITEM = /^(\S+) \((\S+|no machine)\)$/;
const ITEM_IN_BRACKETS = /[^\s[\]]+(?: \([^()]*\))?/g;

/** One controller's log serves many clusters. */
export async function readClusterLogs(store: Store): Promise<ClusterLog[]> {
  const records = await store.find({ source: ['log', 'journal'], phrases: CONTROLLER_PHRASES });
  const named = withoutCopies(records).filter(namedCluster);
  const byCluster = groupBy(named, (record) => JSON.stringify(namedCluster(record)));
  return Array.from(byCluster.values(), (lines) => ({
    ...namedCluster(lines[0]!)!,
    controlPlane: namedControlPlane(lines[0]!)?.name,
    passes: toPasses(lines),
  }));
}

/** A controller that restarts says the same again in a new file, so only the time tells a copy. */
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
export function concerns(record: FullRecord, log: ClusterLog): boolean {
  const cluster = namedCluster(record);
  const subject = cluster ?? namedControlPlane(record);
  const name = cluster ? log.name : log.controlPlane;
  return !!subject && subject.name === name && agree(subject.namespace, log.namespace);
}

function namedControlPlane({ fields }: FullRecord): Reference | undefined {
  const reconciled = fields.controller === 'kubeadmcontrolplane' ? fields.name : undefined;
  return reference(fields.KubeadmControlPlane ?? fields.kubeadmControlPlane ?? reconciled, fields);
}

function namedCluster({ fields }: FullRecord): Reference | undefined {
  return reference(fields.Cluster ?? fields.cluster, fields);
}

/** An object is spelled `name`, `namespace/name` or `{name, namespace}`. */
function reference(value: unknown, fields?: unknown): Reference | undefined {
  const [name, namespace = stringAt(fields, 'namespace')] =
    typeof value === 'string'
      ? value.split('/').reverse()
      : [stringAt(value, 'name'), stringAt(value, 'namespace')];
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
