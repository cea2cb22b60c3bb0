import { listAt, stringAt, valueAt } from '../../model/collections';
import type { DocumentKind } from '../../model/files';
import { hasRestarted, isUnwell } from '../../model/health';
import { MASK } from '../../model/masking/mask';
import type { Instant } from '../../model/records';
import { maskSecretsIn } from '../../model/secrets';
import { parseInstant } from '../../model/time';
import { type Item, type Syntax, tryParseItem } from './syntax';

/** What the index keeps of a dumped object: enough to find it, and where its body lies. */
export interface ObjectDigest {
  kind: string;
  group?: string;
  namespace?: string;
  name: string;
  uid?: string;
  /** Its `resourceVersion`. */
  version?: number;
  created?: Instant;
  owner?: { kind: string; name: string; uid?: string };
  /** A pod's node. */
  node?: string;
  /** A node's host names and addresses. */
  addresses?: string[];
  suspect?: true;
  text: [syntax: Syntax, offset: number, length: number];
  /** Only where the text cannot be found again by its offset. */
  body?: unknown;
}

export const objectDocuments: DocumentKind<ObjectDigest> = { name: 'object' };

/** `data` may be an outline of the object. Null for what has no name. */
export function digestObject(data: unknown, kind: string, item: Item): ObjectDigest | null {
  const metadata = valueAt(data, 'metadata');
  const name = stringAt(metadata, 'name');
  if (!name) return null;
  const addresses = kind === 'Node' ? listAt(data, 'status', 'addresses') : [];
  return {
    kind,
    group: groupIn(stringAt(data, 'apiVersion')),
    namespace: stringAt(metadata, 'namespace'),
    name,
    uid: stringAt(metadata, 'uid'),
    version: Number(valueAt(metadata, 'resourceVersion')) || undefined,
    created: parseInstant(valueAt(metadata, 'creationTimestamp')) ?? undefined,
    owner: ownerIn(data),
    node: kind === 'Pod' ? stringAt(data, 'spec', 'nodeName') : undefined,
    addresses: addresses[0] ? addresses.flatMap((a) => stringAt(a, 'address') ?? []) : undefined,
    suspect: isUnwell(data) || hasRestarted(data) || undefined,
    text: [item.syntax, item.offset, item.length],
  };
}

export function groupIn(apiVersion = ''): string | undefined {
  return apiVersion.includes('/') ? apiVersion.split('/')[0] : undefined;
}

/** Its controller, else its first owner. */
export function ownerIn(body: unknown): ObjectDigest['owner'] {
  const owners = listAt(body, 'metadata', 'ownerReferences');
  const owner = owners.find((each) => valueAt(each, 'controller') === true) ?? owners[0];
  const [kind, name] = [stringAt(owner, 'kind'), stringAt(owner, 'name')];
  return kind && name ? { kind, name, uid: stringAt(owner, 'uid') } : undefined;
}

/** A watch wraps each object in `{type, object}`. */
export function unwrap(data: unknown): unknown {
  return (stringAt(data, 'type') && valueAt(data, 'object')) || data;
}

/** Parses the text that a digest points to. */
export function bodyIn(syntax: Syntax, text: string): unknown {
  return unwrap(tryParseItem({ syntax, text }));
}

/** A copy that is safe to keep and show. A Secret keeps its keys, since a missing one is a fault. */
export function withoutCredentials(body: unknown, kind: string): Record<string, unknown> {
  const { managedFields, ...metadata } = Object(valueAt(body, 'metadata')) as Record<
    string,
    unknown
  >;
  if (metadata.annotations) {
    // These repeat the whole object, a Secret's values included.
    const kept = Object.entries(metadata.annotations).filter(
      ([key]) => !/last-applied|\/applied$|\/original$/.test(key),
    );
    metadata.annotations = Object.fromEntries(
      kept.map(([key, value]) => [
        key,
        kind === 'Secret' && /value|token-secret/.test(key) ? MASK : value,
      ]),
    );
  }
  const whole: Record<string, unknown> = { ...(body as object), kind, metadata };
  const safe = maskSecretsIn(whole);
  for (const field of kind === 'Secret' ? ['data', 'stringData'] : []) {
    const values = whole[field];
    if (typeof values !== 'object' || values === null) continue;
    safe[field] = Object.fromEntries(Object.keys(values).map((key) => [key, MASK]));
  }
  return safe;
}
