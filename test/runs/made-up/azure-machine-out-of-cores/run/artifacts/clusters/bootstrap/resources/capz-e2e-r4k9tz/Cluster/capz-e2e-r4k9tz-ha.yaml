apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  creationTimestamp: '2023-03-07T14:32:45Z'
  name: capz-e2e-r4k9tz-ha
  namespace: capz-e2e-r4k9tz
  uid: 2b29eb58-3d3d-4e98-919e-1c0c6ae399bd
status:
  conditions:
  - lastTransitionTime: '2023-03-07T14:34:46Z'
    status: 'True'
    type: InfrastructureReady
  - lastTransitionTime: '2023-03-07T14:32:46Z'
    message: Waiting for control plane provider to indicate the control plane has
      been initialized
    reason: WaitingForControlPlaneProviderInitialized
    status: 'False'
    type: ControlPlaneInitialized
