import { WORKLOAD_KINDS } from '../cluster/identity/kinds';

/** People call a workload by any of these, and its Service and pods by the same name. */
export const WORKLOAD_ALIASES = new Set([...WORKLOAD_KINDS, 'Pod', 'Service', 'Endpoints']);

/** No operator makes other objects for one of these. */
export const PLAIN_KINDS = new Set([
  ...WORKLOAD_ALIASES,
  'ConfigMap',
  'Secret',
  'Namespace',
  'Node',
]);
