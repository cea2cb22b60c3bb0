import { stringAt, valueAt } from '../../model/collections';
import { BAD_WHEN_TRUE } from '../../model/health';
import type { Head, Sink } from '../format';
import { digestObject, objectDocuments, unwrap, withoutCredentials } from './digest';
import { isMisnamedEvent, type KubeEvent, toEvent } from './events';
import type { Item } from './syntax';
import { hadColour } from './syntax/colour';
import { YamlOutline } from './syntax/yaml-outline';

const LIST_KIND = /(?:^|\n)kind: ["']?(\w+)List\b|^[^[]{0,400}?"kind": ?"(\w+)List"/;
/** A support bundle names a folder or a file after each resource. */
const BUNDLED_RESOURCE = /cluster-resources\/(?:custom-resources\/)?([a-z-]+)[./]/;
const ALIAS = /: \*[\w.-]+\s*(?:[,}#]|$)/m;
const METADATA = ['name', 'namespace', 'uid', 'creationTimestamp', 'deletionTimestamp'];
const SPEC = ['nodeName', 'unschedulable', 'taints', 'replicas'];
const STATUS = [
  ...['phase', 'conditions', 'containerStatuses', 'initContainerStatuses', 'addresses', 'failed'],
  ...['replicas', 'readyReplicas', 'desiredNumberScheduled', 'numberReady'],
];
/** A pod's status that has none of these is healthy. */
const POD_TROUBLE = new RegExp(
  `False|Unknown|ready: false|waiting:|restartCount: [1-9]|phase: (?!Running)|type: \\w*(?:${BAD_WHEN_TRUE.source})`,
);

/** Notes each item of a dump in the index. */
export class ObjectReader {
  private listKind: string | undefined;

  constructor(
    private readonly head: Head,
    private readonly sink: Sink,
  ) {
    this.openList(head.text);
  }

  /** The API server leaves `kind` out of a list's items. */
  openList(text: string): void {
    const match = LIST_KIND.exec(text);
    this.listKind = match?.[1] ?? match?.[2];
  }

  /** An Event is handed back, since it becomes a record. */
  read(item: Item, parse: (item: Item) => unknown): KubeEvent | null {
    const { head, sink } = this;
    const data = (hadColour(head) ? null : outline(item)) ?? unwrap(parse(item));
    if (isMisnamedEvent(data)) {
      sink.skipLine(item.line, 'it has the fields of an Event but another kind');
      return null;
    }
    const event = toEvent(data);
    if (event) return event;
    const kind = stringAt(data, 'kind') ?? this.listKind ?? kindByShape(data) ?? this.kindByPath();
    const digest = kind && kind !== 'Event' ? digestObject(data, kind, item) : null;
    if (!digest) return null;
    if (hadColour(head)) digest.body = withoutCredentials(data, digest.kind);
    sink.document(objectDocuments, item.line, digest);
    return null;
  }

  private kindByPath(): string | undefined {
    return BUNDLED_RESOURCE.exec(this.head.path)?.[1]?.replaceAll('-', '');
  }
}

/** The parts of a YAML object that its digest needs. Null where it takes the whole. */
function outline({ syntax, text }: Item): unknown {
  // An alias may lead out of the item, which only parsing it shows.
  if (syntax !== 'yaml' || (text.includes(': *') && ALIAS.test(text))) return null;
  try {
    const top = YamlOutline.of(text);
    const { kind, apiVersion } = top.parse(['kind', 'apiVersion']);
    if (!kind || kind === 'Event') return null;
    const metadata = top
      .child('metadata')
      ?.parse([...METADATA, 'resourceVersion', 'ownerReferences']);
    if (!metadata || top.has('involvedObject') || top.has('regarding')) return null;
    const status = top.child('status');
    const needsSpec = kind === 'Pod' || kind === 'Node' || status?.has('replicas');
    const spec = needsSpec ? top.child('spec')?.parse(SPEC) : undefined;
    const isHealthy = kind === 'Pod' && status && !POD_TROUBLE.test(status.text);
    return { kind, apiVersion, metadata, spec, status: isHealthy ? {} : status?.parse(STATUS) };
  } catch {
    return null;
  }
}

export function kindByShape(data: unknown): string | undefined {
  if (valueAt(data, 'spec', 'containers') || valueAt(data, 'status', 'containerStatuses')) {
    return 'Pod';
  }
  if (valueAt(data, 'spec', 'bootstrap')) return 'Machine';
  return valueAt(data, 'status', 'nodeInfo', 'kubeletVersion') ? 'Node' : undefined;
}
