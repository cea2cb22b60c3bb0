import { stringAt } from '../../model/collections';
import type { Store } from '../../store/store';
import { builtInKind, kindKey, NODE } from '../identity/kinds';
import { readEvents, WITH_BODY, WRITE_VERBS, WRITES, writesOfKind } from './audit-log';

/** What the audit log shows that there was, since it was written to. */
export interface AuditedNames {
  kinds: string[];
  /** The keys of those that had a status written, with its body on record. */
  withStatus: Set<string>;
  nodes: string[];
}

export async function findAuditedNames(store: Store): Promise<AuditedNames> {
  // Deleting a namespace sweeps every kind, whether or not there is any such object.
  const verb = WRITE_VERBS.filter((name) => name !== 'deletecollection');
  const resources = await store.distinct('resource', { ...WRITES, verb });
  const kinds: string[] = [];
  for (const resource of resources) kinds.push(await spellKind(store, resource));
  const statuses = { ...WRITES, subresource: 'status', level: WITH_BODY };
  const hasNodes = resources.some((resource) => kindKey(resource) === NODE);
  return {
    kinds,
    withStatus: new Set((await store.distinct('resource', statuses)).map((name) => kindKey(name))),
    nodes: hasNodes ? await store.distinct('name', writesOfKind(NODE)) : [],
  };
}

/** Only a body tells that `catalogindexes` are of the kind `CatalogIndex`. */
async function spellKind(store: Store, resource: string): Promise<string> {
  const key = kindKey(resource);
  if (builtInKind(key)) return resource;
  const creates = { ...WRITES, resource, verb: 'create', level: WITH_BODY, limit: 1 };
  for await (const [first] of readEvents(store, await store.selectInFileOrder(creates))) {
    const kind = stringAt(first![1], 'requestObject', 'kind');
    if (kind && kindKey(kind) === key) return kind;
  }
  return resource;
}
