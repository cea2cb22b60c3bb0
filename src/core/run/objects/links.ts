import type { ClusterObjects, ClusterObject, ObjectName } from '../../cluster';
import { isGenerated } from '../../cluster/identity/generated-names';
import { kindKey } from '../../cluster/identity/kinds';
import { oncePerRun, type OpenRun } from '../../cluster/once';
import type { ObjectLinks, ObjectLinksRequest } from '../../model/browsing';
import { groupBy } from '../../model/collections';
import type { Finding } from '../../model/findings';
import { isDistinctive } from '../../tests/words';
import { toAddress } from './context';

const LONGEST_TEXT = 20_000;
/** A name, `namespace/name`, `kind/name` or a path. */
const TOKEN = /[a-z\d](?:[\w./-]*[a-z\d])?/gi;
/** What may stand between a kind and its name: `pods "web"`, `pod=web`, `Pod: web`. */
const AFTER_KIND = /^[ =:]{1,2}\\?["'“]?$/;
/** A kubelet writes a pod as `name_namespace(uid)`. */
const KUBELET_NAME = /^([^_/]+)_([^_/]+)$/;
const API_PATH = /(?:^|\/)namespaces\/([^/]+)\/([^/]+)\/([^/]+)/;
/** Names of other kinds are often plain words, or are shared by several kinds. */
const KNOWN_BY_NAME = ['Pod', 'ReplicaSet', 'Node', 'Namespace'];

interface Reading {
  kind?: string;
  namespace?: string;
  name: string;
}

const readNames = oncePerRun(async ({ cluster }: OpenRun) =>
  groupBy(await cluster.everyName(), ({ name }) => name),
);

export async function linkObjects(request: ObjectLinksRequest, run: OpenRun): Promise<ObjectLinks> {
  const { objects, links } = await findNamedObjects(request, run);
  return { objects: await Promise.all(objects.map(toAddress)), links };
}

/** A finding's subjects, then the others that its conclusion names. */
export async function objectsInFinding(finding: Finding, run: OpenRun): Promise<ClusterObject[]> {
  const { title, summary, evidence, subjects: about, range } = finding;
  const texts = [title, summary, ...evidence.map(({ label }) => label)];
  const { objects } = await findNamedObjects({ texts, about, time: range?.from }, run);
  // A namespace is mostly named only to say where something is.
  return objects.filter(
    (object) => !isNamespace(object) || about.some(({ name }) => name === object.name),
  );
}

async function findNamedObjects(
  { texts, about, time, file }: ObjectLinksRequest,
  run: OpenRun,
): Promise<{ objects: ClusterObject[]; links: ObjectLinks['links'] }> {
  const { cluster } = run;
  const byName = await readNames(run);
  const home =
    about.find((each) => each.cluster)?.cluster ?? (file ? cluster.clusterOfFile(file) : '');
  const subjects = await findSubjects(cluster, { about, time }, home);
  const objects = [...subjects];
  const links: ObjectLinks['links'] = [];
  for (const text of texts) {
    const tokens = [...text.slice(0, LONGEST_TEXT).matchAll(TOKEN)];
    const namespaces = new Set([
      ...about.map(({ kind, namespace, name }) => (kind === 'Namespace' ? name : namespace)),
      ...tokens.map(([token]) => token).filter((token) => byName.get(token)?.some(isNamespace)),
    ]);
    const told = cluster.names.filter((name) => tokens.some(([token]) => token === name));
    const here = told.length === 1 ? told[0]! : home;
    const own: ObjectLinks['links'][0] = [];
    for (const [at, { 0: token, index: from }] of tokens.entries()) {
      const before = tokens[at - 1];
      const gap = before ? text.slice(before.index + before[0].length, from) : '';
      for (const reading of readings(token, AFTER_KIND.test(gap) ? before![0] : undefined)) {
        // A generated name is the same object wherever it is read, as a Machine's is on its node.
        const known = (byName.get(reading.name) ?? []).filter(
          (each) => !here || !each.cluster || each.cluster === here || isGenerated(each.name),
        );
        const subject = subjects.find((each) => fits(each, reading));
        const name = subject ? undefined : choose(known, reading, namespaces);
        const object = subject ?? (name && (await cluster.find(name, time)));
        if (!object) continue;
        if (!objects.includes(object)) objects.push(object);
        own.push({ from, to: from + token.length, object: objects.indexOf(object) });
        break;
      }
    }
    links.push(own);
  }
  return { objects, links };
}

/** A unit or an API server is no object, but the node that it ran on is. */
async function findSubjects(
  cluster: ClusterObjects,
  { about, time }: Pick<ObjectLinksRequest, 'about' | 'time'>,
  home: string,
): Promise<ClusterObject[]> {
  const found = new Set<ClusterObject>();
  for (const subject of about) {
    const place = { cluster: subject.cluster ?? home };
    const node = subject.node && { kind: 'Node', namespace: null, name: subject.node, ...place };
    const object =
      (await cluster.find({ ...subject, ...place }, time)) ??
      (isGenerated(subject.name) ? await cluster.find(subject, time) : null) ??
      (node ? await cluster.find(node, time) : null);
    if (object) found.add(object);
  }
  return [...found];
}

/** What a token may mean, the most exact first. `kind` is the word before it. */
function readings(token: string, kind: string | undefined): Reading[] {
  const path = API_PATH.exec(token);
  if (path) return [{ namespace: path[1], kind: path[2], name: path[3]! }];
  const kubelet = KUBELET_NAME.exec(token);
  if (kubelet) return [{ kind: 'Pod', namespace: kubelet[2], name: kubelet[1]! }];
  const [name, first, second, ...rest] = token.split('/').reverse() as [string, ...string[]];
  if (rest.length > 0) return [];
  if (second) return [{ kind: second, namespace: first, name }];
  const plain: Reading[] = first
    ? [
        { kind: first, name },
        { namespace: first, name },
      ]
    : [{ name }];
  // `no` and `sa` are kinds only to kubectl.
  return kind && kind.length > 2 ? [{ kind, namespace: first, name }, ...plain] : plain;
}

function fits(object: ObjectName | ClusterObject, { kind, namespace, name }: Reading): boolean {
  return (
    object.name === name &&
    (namespace === undefined || object.namespace === namespace) &&
    (kind === undefined || kindKey(kind) === kindKey(object.kind, object.group)) &&
    (!!(kind ?? namespace) || isDistinctive(name) || object.kind === 'Node')
  );
}

/** No link is better than one to a namesake in another namespace. */
function choose(
  known: ObjectName[],
  reading: Reading,
  namespaces: Set<string | null>,
): ObjectName | undefined {
  const { kind, namespace, name } = reading;
  const fitting = known.filter(
    (each) =>
      fits(each, reading) &&
      (!!(kind ?? namespace) || KNOWN_BY_NAME.includes(each.kind) || isGenerated(name)) &&
      (!!namespace || !each.namespace || namespaces.has(each.namespace) || isGenerated(name)),
  );
  const byKind = KNOWN_BY_NAME.map((likely) => fitting.filter((each) => each.kind === likely));
  const best = byKind.find((list) => list.length > 0) ?? fitting;
  return best.length === 1 ? best[0] : undefined;
}

function isNamespace({ kind }: ObjectName): boolean {
  return kind === 'Namespace';
}
