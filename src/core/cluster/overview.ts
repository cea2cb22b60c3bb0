import { groupBy, listAt, stringAt } from '../model/collections';
import { isBadCondition, readConditions } from '../model/health';
import type { Overview } from '../model/objects';
import type { Instant } from '../model/records';
import type { ClusterObjects, ClusterObject, Snapshot } from './cluster';
import {
  describeCondition,
  describeProblem,
  looksUnwell,
  nodeRoles,
  nodeStatus,
  nodeVersion,
} from './columns';

interface Seen extends Snapshot {
  object: ClusterObject;
}

const SHOWN_APART = ['Node', 'ClusterOperator'];
/** Their trouble is that of the Deployment above them. */
const FOLDED = ['ReplicaSet'];

/** Nothing marks one of these as a suspect when it is stuck. */
const WAIT_IN_SILENCE = ['CertificateSigningRequest'];

/** One for each cluster of which the run shows anything, as it was at `at` or when last seen. */
export async function findOverviews(
  cluster: ClusterObjects,
  at: Instant | null = null,
): Promise<Overview[]> {
  const kinds = ['Node', 'ClusterOperator', 'ClusterVersion', 'Infrastructure'];
  const seen: Seen[] = [];
  const listed = await Promise.all(
    [...kinds, ...WAIT_IN_SILENCE].map((kind) => cluster.list(kind)),
  );
  for (const object of new Set([...listed.flat(), ...(await cluster.suspects())])) {
    const snapshot = await stateAt(object, at);
    const isShown = snapshot && (kinds.includes(object.kind) || looksUnwell(object.kind, snapshot));
    if (isShown && (at !== null || (await object.life()).deleted === null))
      seen.push({ ...snapshot, object });
  }
  return Array.from(
    groupBy(seen, ({ object }) => object.cluster),
    ([name, own]) => overview(name, own),
  );
}

/** Null if the object did not exist at `at`, or no body is on record. */
export async function stateAt(object: ClusterObject, at: Instant | null): Promise<Snapshot | null> {
  return at === null || (await existedAt(object, at)) ? object.snapshot(at) : null;
}

export async function existedAt(object: ClusterObject, at: Instant): Promise<boolean> {
  const { created, deleted } = await object.life();
  return (created ?? at) <= at && at < (deleted ?? Infinity);
}

function overview(cluster: string, seen: Seen[]): Overview {
  seen.sort((a, b) => compareObjects(a.object, b.object));
  const ofKind = (kind: string): Seen[] => seen.filter(({ object }) => object.kind === kind);
  const nodes = ofKind('Node').filter(({ object }) => object.group === '');
  const release = ofKind('ClusterVersion')[0]?.body;
  const openShift = releaseVersion(release);
  const kubernetes = commonest(nodes.map(({ body }) => nodeVersion(body)));
  const infrastructure = ofKind('Infrastructure')[0]?.body.status;
  return {
    cluster,
    version:
      [openShift && `OpenShift ${openShift}`, kubernetes && `Kubernetes ${kubernetes}`]
        .filter(Boolean)
        .join(', ') || null,
    platform:
      stringAt(infrastructure, 'platformStatus', 'type') ??
      stringAt(infrastructure, 'platform') ??
      commonest(nodes.map(({ body }) => stringAt(body, 'spec', 'providerID')?.split(':')[0])) ??
      null,
    nodes: nodes.map(({ object, body, file, line }) => ({
      ...{ name: object.name, roles: nodeRoles(body), version: nodeVersion(body) ?? null },
      ...{ status: nodeStatus(body), problems: problems(body), file, line },
    })),
    operators: ofKind('ClusterOperator').map(({ object, body, file, line }) => {
      const own = listAt(body, 'status', 'versions').find(
        (each) => stringAt(each, 'name') === 'operator',
      );
      return {
        name: object.name,
        version: stringAt(own, 'version') ?? null,
        problems: problems(body),
        file,
        line,
      };
    }),
    unwell: seen
      .filter(
        (each) =>
          ![...SHOWN_APART, ...FOLDED].includes(each.object.kind) &&
          looksUnwell(each.object.kind, each),
      )
      .sort((a, b) => Number(b.object.kind === 'Pod') - Number(a.object.kind === 'Pod'))
      .map(({ object: { kind, namespace, name }, body, file, line }) => ({
        ...{ kind, namespace, name, problem: describeProblem(kind, body), file, line },
      })),
  };
}

function releaseVersion(release: unknown): string | undefined {
  const desired = stringAt(release, 'status', 'desired', 'version');
  const [latest, ...earlier] = listAt(release, 'status', 'history');
  if (!desired || stringAt(latest, 'state') !== 'Partial') return desired;
  const from = stringAt(earlier[0], 'version');
  return `${desired} (${from ? `still updating from ${from}` : 'still installing'})`;
}

export function compareObjects(a: ClusterObject, b: ClusterObject): number {
  for (const key of ['cluster', 'kind', 'namespace', 'name'] as const) {
    if (a[key] !== b[key]) return (a[key] ?? '') < (b[key] ?? '') ? -1 : 1;
  }
  return 0;
}

function problems(body: unknown): string[] {
  return readConditions(body).filter(isBadCondition).map(describeCondition);
}

function commonest(values: (string | undefined)[]): string | undefined {
  const groups = [...groupBy(values.filter(Boolean), (value) => value).values()];
  return groups.sort((a, b) => b.length - a.length)[0]?.[0];
}
