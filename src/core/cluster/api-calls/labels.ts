import type { RowLabels } from '../../formats/measurements';
import { STREAMING_SUBRESOURCES } from './rows';

/** The metric's verb for each audit verb. Watches are never in the metric. */
export const VERB_LABELS: Record<string, string> = {
  get: 'GET',
  list: 'LIST',
  create: 'POST',
  update: 'PUT',
  patch: 'PATCH',
  delete: 'DELETE',
  deletecollection: 'DELETE',
  apply: 'APPLY',
};

const HEALTH_CHECK = /^\/(?:healthz|livez|readyz)(?=\/|$)/;
const NAMESPACE_SUBRESOURCES = ['status', 'finalize'];
const AUDIT_VERBS: Record<string, string> = {
  POST: 'create',
  PUT: 'update',
  PATCH: 'patch',
  APPLY: 'apply',
  CONNECT: 'get',
};

/** The labels that the server gives a request for a resource. `verb` is an audit verb. */
export function resourceLabels(
  verb: string,
  resource: string,
  subresource: string,
  namespaced: boolean,
): RowLabels {
  if (STREAMING_SUBRESOURCES.has(subresource)) {
    return { resource, subresource, verb: 'CONNECT', scope: 'resource' };
  }
  const collectionScope = namespaced ? 'namespace' : 'cluster';
  const scope = verb === 'list' || verb === 'deletecollection' ? collectionScope : 'resource';
  return { resource, subresource, verb: VERB_LABELS[verb]!, scope };
}

/** Of the paths that name no resource, the health checks are the ones that every release times. */
export function pathLabels(path: string): RowLabels | null {
  const subresource = HEALTH_CHECK.exec(path)?.[0];
  return subresource ? { resource: '', subresource, verb: 'GET', scope: '' } : null;
}

/** Works out a request's labels as the server does. Null for one that is not timed. */
export function parseRequest(
  method: string,
  uri: string,
): { labels: RowLabels; namespace: string } | null {
  const [path = '', query = ''] = uri.split('?', 2);
  const [root, ...rest] = path.split('/').filter(Boolean);
  let parts = root === 'api' ? rest.slice(1) : root === 'apis' ? rest.slice(2) : [];
  if (parts.length === 0) {
    const labels = pathLabels(path);
    return labels && { labels, namespace: '' };
  }
  if (parts[0] === 'watch' || /(?:^|&)watch=(?:true|1)(?:&|$)/.test(query)) return null;
  const namespace = parts[0] === 'namespaces' ? (parts[1] ?? '') : '';
  if (namespace && parts[2] && !NAMESPACE_SUBRESOURCES.includes(parts[2])) parts = parts.slice(2);
  const [resource = '', name, subresource = ''] = parts;
  const verb = auditVerb(method, name !== undefined);
  if (verb === undefined) return null;
  return { labels: resourceLabels(verb, resource, subresource, namespace !== ''), namespace };
}

function auditVerb(method: string, named: boolean): string | undefined {
  if (method === 'GET' || method === 'LIST') return named ? 'get' : 'list';
  if (method === 'DELETE') return named ? 'delete' : 'deletecollection';
  return AUDIT_VERBS[method];
}

/** Controllers share one program, and name their service account at the end of the user agent. */
export function callerInAgent(agent: string): string {
  return /system:serviceaccount:\S+$/.exec(agent)?.[0] ?? (agent.split(' ', 1)[0] || 'unknown');
}
