apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  creationTimestamp: "2022-02-14T10:11:40Z"
  name: etcd
  resourceVersion: "5544"
  uid: 0370de64-34ae-4f59-b0eb-11cc478a575e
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
