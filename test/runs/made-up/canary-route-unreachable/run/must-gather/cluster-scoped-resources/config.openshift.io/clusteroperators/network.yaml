apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  creationTimestamp: "2022-02-14T10:11:40Z"
  name: network
  resourceVersion: "4214"
  uid: e0839ecb-ab09-4ac1-aedc-ef77f48c5138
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
  - lastTransitionTime: "2022-02-14T10:20:00Z"
    reason: AsExpected
    status: "False"
    type: Degraded
