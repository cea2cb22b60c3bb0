apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  creationTimestamp: "2022-02-14T10:11:40Z"
  name: dns
  resourceVersion: "7502"
  uid: 06535308-a0e0-471c-aafd-b3f770cb4b81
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
