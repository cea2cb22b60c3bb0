import { listAt, stringAt, valueAt } from '../../model/collections';
import type { Subject } from '../../model/subjects';
import type { AuditRecord } from '../audit/audit-log';
import { kindKey } from '../identity/kinds';

type Fields = Record<string, unknown>;

/** The object as a write left it, as far as the audit level kept it. */
export function bodyAfter(
  { fields, verb, subresource }: AuditRecord,
  object: Subject,
  before: unknown,
): { body: unknown; partial: boolean } | null {
  const { requestObject: request, responseObject: response } = fields;
  const isOwn = (body: unknown): boolean =>
    kindKey(stringAt(body, 'kind') ?? object.kind) === kindKey(object.kind) &&
    stringAt(body, 'metadata', 'name') === object.name;
  const whole = verb === 'deletecollection' ? listAt(response, 'items').find(isOwn) : response;
  if (isOwn(whole)) return { body: whole, partial: false };
  const base = before ?? { metadata: { name: object.name, namespace: object.namespace } };
  if (subresource === 'binding') {
    const nodeName = stringAt(request, 'target', 'name');
    return nodeName ? { body: patched(base, { spec: { nodeName } }), partial: true } : null;
  }
  if (subresource === 'scale') {
    const replicas = valueAt(response ?? request, 'spec', 'replicas') ?? 0;
    return request ? { body: patched(base, { spec: { replicas } }), partial: true } : null;
  }
  if (verb === 'patch' && isFields(request)) return { body: patched(base, request), partial: true };
  return (verb === 'create' || verb === 'update') && isOwn(request)
    ? { body: request, partial: true }
    : null;
}

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Applies a merge patch. A strategic one says which lists merge, and by what key. */
function patched(base: unknown, patch: Fields, depth = 0): Fields {
  const result = new Map(isFields(base) ? Object.entries(base) : []);
  for (const [key, value] of Object.entries(patch)) {
    if (key.startsWith('$')) continue;
    const order = listAt(patch, `$setElementOrder/${key}`);
    if (value === null) result.delete(key);
    else if (isFields(value) && depth < 50)
      result.set(key, patched(result.get(key), value, depth + 1));
    else if (Array.isArray(value) && isFields(order[0])) {
      const [by = ''] = Object.keys(order[0]);
      const old: unknown = result.get(key);
      const merged = order.map((element) => {
        const isIt = (other: unknown): boolean => valueAt(other, by) === valueAt(element, by);
        const change: unknown = value.find(isIt);
        return patched(
          listAt(old).find(isIt) ?? element,
          isFields(change) ? change : {},
          depth + 1,
        );
      });
      result.set(key, merged);
    } else result.set(key, value);
  }
  return Object.fromEntries(result);
}
