apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  creationTimestamp: '2023-03-07T14:34:51Z'
  labels:
    cluster.x-k8s.io/cluster-name: capz-e2e-r4k9tz-ha
  name: capz-e2e-r4k9tz-ha-control-plane-9zk4m
  namespace: capz-e2e-r4k9tz
  uid: 755c7893-c7ec-42f1-a55d-3fba275e2b11
spec:
  clusterName: capz-e2e-r4k9tz-ha
  infrastructureRef:
    kind: AzureMachine
    name: capz-e2e-r4k9tz-ha-control-plane-w6p2d
status:
  conditions:
  - lastTransitionTime: '2023-03-07T14:34:52Z'
    status: 'True'
    type: BootstrapReady
  - lastTransitionTime: '2023-03-07T14:34:51Z'
    reason: WaitingForNodeRef
    status: 'False'
    type: NodeHealthy
  phase: Provisioning
