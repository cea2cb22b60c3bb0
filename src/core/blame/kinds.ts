export const CONTROLLER_KINDS = new Set(
  'Deployment ReplicaSet StatefulSet DaemonSet Job CronJob ReplicationController DeploymentConfig'.split(
    ' ',
  ),
);

/** People call a workload by any of these, and its Service and pods by the same name. */
export const WORKLOAD_KINDS = new Set([...CONTROLLER_KINDS, 'Pod', 'Service', 'Endpoints']);

/** No operator makes other objects for one of these. */
export const PLAIN_KINDS = new Set([...WORKLOAD_KINDS, 'ConfigMap', 'Secret', 'Namespace', 'Node']);
