/** People call a workload by any of these, and its Service and pods by the same name. */
export const WORKLOAD_KINDS = new Set(
  'Pod Deployment ReplicaSet StatefulSet DaemonSet Job CronJob ReplicationController DeploymentConfig Service Endpoints'.split(
    ' ',
  ),
);

/** No operator makes other objects for one of these. */
export const PLAIN_KINDS = new Set([...WORKLOAD_KINDS, 'ConfigMap', 'Secret', 'Namespace', 'Node']);
