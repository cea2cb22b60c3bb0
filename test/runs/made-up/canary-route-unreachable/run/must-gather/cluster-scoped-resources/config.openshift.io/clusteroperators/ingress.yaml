apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  creationTimestamp: "2022-02-14T10:11:40Z"
  name: ingress
  resourceVersion: "4175"
  uid: 99946034-8496-4f90-9c3d-6690643dc760
spec: {}
status:
  conditions:
  - lastTransitionTime: "2022-02-14T10:20:00Z"
    reason: AsExpected
    status: "True"
    type: Available
  - lastTransitionTime: "2022-02-14T10:20:00Z"
    reason: AsExpected
    status: "False"
    type: Progressing
  - lastTransitionTime: "2022-02-14T10:41:40Z"
    message: 'The "default" ingress controller reports Degraded=True: DegradedConditions: One or more other status conditions indicate a degraded state: CanaryChecksSucceeding=False (CanaryChecksRepetitiveFailures: Canary route checks for the default ingress controller are failing)'
    reason: IngressDegraded
    status: "True"
    type: Degraded
