apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachine
metadata:
  creationTimestamp: '2023-03-07T14:34:51Z'
  labels:
    cluster.x-k8s.io/cluster-name: capz-e2e-r4k9tz-ha
  name: capz-e2e-r4k9tz-ha-control-plane-w6p2d
  namespace: capz-e2e-r4k9tz
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta1
    controller: true
    kind: Machine
    name: capz-e2e-r4k9tz-ha-control-plane-9zk4m
    uid: 755c7893-c7ec-42f1-a55d-3fba275e2b11
  uid: 5cb02373-162c-411a-b0a7-8d4711058495
status:
  conditions:
  - lastTransitionTime: '2023-03-07T14:35:11Z'
    message: 'virtualmachine failed to create or update. err: compute.VirtualMachinesClient#CreateOrUpdate:
      Failure sending request: StatusCode=0 -- Original Error: autorest/azure: Service
      returned an error. Status=<nil> Code="OperationNotAllowed" Message="Operation
      could not be completed as it results in exceeding approved standardDSv3Family
      Cores quota. Additional details - Deployment Model: Resource Manager, Location:
      westus2, Current Limit: 100, Current Usage: 100, Additional Required: 2, (Minimum)
      New Limit Required: 102."'
    reason: Failed
    status: 'False'
    type: Ready
  - lastTransitionTime: '2023-03-07T14:35:01Z'
    status: 'True'
    type: NetworkInterfacesReady
  - lastTransitionTime: '2023-03-07T14:35:11Z'
    message: 'virtualmachine failed to create or update. err: compute.VirtualMachinesClient#CreateOrUpdate:
      Failure sending request: StatusCode=0 -- Original Error: autorest/azure: Service
      returned an error. Status=<nil> Code="OperationNotAllowed" Message="Operation
      could not be completed as it results in exceeding approved standardDSv3Family
      Cores quota. Additional details - Deployment Model: Resource Manager, Location:
      westus2, Current Limit: 100, Current Usage: 100, Additional Required: 2, (Minimum)
      New Limit Required: 102."'
    reason: Failed
    status: 'False'
    type: VMRunning
