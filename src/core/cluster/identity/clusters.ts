import { objectDocuments } from '../../formats/documents';
import { entryFor, groupBy } from '../../model/collections';
import type { Store } from '../../store/store';
import { oncePerRun } from '../once';

/** Folder layouts that name a cluster. Each match ends with the cluster's folder. */
const LAYOUTS = [
  /(?:^|[/!])(?:hosted-?)?clusters(?:-[\w-]+)?\/([^/!]+)[/!]/,
  /(?:^|[/!])(cluster-?(?:\d+|[a-z]))[/!]/,
];
/** kind names each node after its cluster. A static pod's folder ends alike, but holds other files. */
const KIND_NODE = /(?:^|[/!])([a-z0-9.-]+)-(?:control-plane|worker)\d*\//;
const KIND_KUBELET = /(?:^|[/!])([a-z0-9.-]+)-control-plane\/kubelet\.log/;

type Naming = (file: string) => string | undefined;

/**
 * Says which cluster a file was collected from. The answer is '' in a run of one cluster, and for
 * a file that lies outside every cluster's folder, such as the build log.
 */
export function clusterOfFile(store: Store, file: string): string {
  return chooseNaming({ store: store.whole ?? store })(file);
}

/** The one cluster that these lines come from; '' if they come from several, or none says. */
export function commonCluster(store: Store, lines: readonly { file: string }[]): string {
  const [only = '', ...more] = new Set(
    lines.flatMap(({ file }) => clusterOfFile(store, file) || []),
  );
  return more.length > 0 ? '' : only;
}

const chooseNaming = oncePerRun(({ store }: { store: Store }): ((file: string) => string) => {
  const files = store.files.map(({ path }) => path);
  const namings = [
    ...LAYOUTS.map(
      (layout): Naming =>
        (file) =>
          layout.exec(file)?.[1],
    ),
    bySystemNamespace(store),
    byKindNodes(files),
  ];
  const naming = namings.find((each) => tellsApart(each, files, store));
  if (!naming) return () => '';
  const known = new Map<string, string>();
  return (file) => entryFor(known, file, () => naming(file) ?? '');
});

/** Two folders that show the same node, or any object with the same UID, are one cluster. */
function tellsApart(naming: Naming, files: string[], store: Store): boolean {
  if (new Set(files.flatMap((file) => naming(file) ?? [])).size < 2) return false;
  const homes = new Map<string, string>();
  const shares = (file: string, mark: string | undefined): boolean => {
    const cluster = mark && naming(file);
    return !!cluster && entryFor(homes, mark, () => cluster) !== cluster;
  };
  return !store
    .documents(objectDocuments)
    .some(({ file, data }) => shares(file, data.uid ?? (data.kind === 'Node' ? data.name : '')));
}

/** Each cluster makes these once, so two UIDs mean two clusters, named where their paths part. */
function bySystemNamespace(store: Store): Naming {
  const dumps = store.documents(objectDocuments).filter(({ data: { kind, name, uid } }) => {
    const isFixture =
      kind === 'Namespace' ? /^(?:kube-system|default)$/.test(name) : name === 'kubernetes';
    return isFixture && uid && (kind === 'Namespace' || kind === 'Service');
  });
  const copies = [...groupBy(dumps, ({ data }) => data.name).values()].find(
    (named) => new Set(named.map(({ data }) => data.uid)).size > 1,
  );
  return foldersWherePathsPart(copies?.map(({ file }) => file) ?? []);
}

function byKindNodes(files: string[]): Naming {
  const clusters = new Set(files.flatMap((file) => KIND_KUBELET.exec(file)?.[1] ?? []));
  return (file) => {
    if (clusters.size < 2) return undefined;
    const ofNode = KIND_NODE.exec(file)?.[1];
    return [ofNode, ...file.split(/[/!]/)].find((name) => name && clusters.has(name));
  };
}

function foldersWherePathsPart(files: string[]): Naming {
  const paths = files.map((file) => file.split(/[/!]/).slice(0, -1));
  const [first = []] = paths;
  const depth = first.findIndex((folder, at) => paths.some((path) => path[at] !== folder));
  if (depth < 0) return () => undefined;
  const above = first.slice(0, depth).join('/');
  const names = new Set(paths.map((path) => path[depth]));
  return (file) => {
    const folders = file.split(/[/!]/).slice(0, -1);
    const isBelow = folders.slice(0, depth).join('/') === above && names.has(folders[depth]);
    return isBelow ? folders[depth] : undefined;
  };
}
