apiVersion: v1
items:
- apiVersion: v1
  count: 4
  firstTimestamp: '2022-09-06T09:12:18Z'
  involvedObject:
    kind: Job
    name: dump
    namespace: backup-2
    uid: b9ef165b-2556-43dd-a47b-ff07f4390fb1
  kind: Event
  lastTimestamp: '2022-09-06T09:13:28Z'
  message: 'Error creating: pods "dump-" is forbidden: error looking up service account
    backup-2/archiver: serviceaccount "archiver" not found'
  metadata:
    creationTimestamp: '2022-09-06T09:12:18Z'
    name: dump.fd3f6342a65611c3
    namespace: backup-2
  reason: FailedCreate
  source:
    component: job-controller
  type: Warning
kind: List
metadata: {}
