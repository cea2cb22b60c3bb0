---
apiVersion: v1
items:
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: "2022-02-14T10:45:22Z"
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: mail-sink-5567444f78-f6mhl
    namespace: verify
    uid: 3f95a7b8-05f8-44b1-bd1a-43af21550e1c
  kind: Event
  lastTimestamp: "2022-02-14T10:45:22Z"
  message: Successfully assigned verify/mail-sink-5567444f78-f6mhl to birch-worker
  metadata:
    creationTimestamp: "2022-02-14T10:45:22Z"
    name: mail-sink-5567444f78-f6mhl.17ad25b2b7a5a9ee
    namespace: verify
    uid: 9104e568-6ee2-4a8b-8a09-7058d7902c9d
  reason: Scheduled
  source:
    component: default-scheduler
  type: Normal
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: "2022-02-14T10:45:24Z"
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: mail-sink-5567444f78-f6mhl
    namespace: verify
    uid: 3f95a7b8-05f8-44b1-bd1a-43af21550e1c
  kind: Event
  lastTimestamp: "2022-02-14T10:45:24Z"
  message: Container image "registry.example.test/ci/mail-sink:1.23.2" already present on machine
  metadata:
    creationTimestamp: "2022-02-14T10:45:24Z"
    name: mail-sink-5567444f78-f6mhl.17e2782d66b4ea9b
    namespace: verify
    uid: 99a27c67-ec3c-4efb-91fb-2a5845715ab4
  reason: Pulled
  source:
    component: kubelet
    host: birch-worker
  type: Normal
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: "2022-02-14T10:45:24Z"
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: mail-sink-5567444f78-f6mhl
    namespace: verify
    uid: 3f95a7b8-05f8-44b1-bd1a-43af21550e1c
  kind: Event
  lastTimestamp: "2022-02-14T10:45:24Z"
  message: Created container mail-sink
  metadata:
    creationTimestamp: "2022-02-14T10:45:24Z"
    name: mail-sink-5567444f78-f6mhl.17b1b021055afcd8
    namespace: verify
    uid: 3ab76364-b712-4910-a85e-02a5e4ce0db5
  reason: Created
  source:
    component: kubelet
    host: birch-worker
  type: Normal
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: "2022-02-14T10:45:24Z"
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: mail-sink-5567444f78-f6mhl
    namespace: verify
    uid: 3f95a7b8-05f8-44b1-bd1a-43af21550e1c
  kind: Event
  lastTimestamp: "2022-02-14T10:45:24Z"
  message: Started container mail-sink
  metadata:
    creationTimestamp: "2022-02-14T10:45:24Z"
    name: mail-sink-5567444f78-f6mhl.175b3c95afff6e66
    namespace: verify
    uid: efb1e37e-434e-4e76-8a8b-2baab4b418ed
  reason: Started
  source:
    component: kubelet
    host: birch-worker
  type: Normal
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: "2022-02-14T10:45:26Z"
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: mail-sink-5567444f78-f6mhl
    namespace: verify
    uid: 3f95a7b8-05f8-44b1-bd1a-43af21550e1c
  kind: Event
  lastTimestamp: "2022-02-14T10:45:26Z"
  message: 'Readiness probe failed: dial tcp 10.244.1.6:8080: connect: connection refused'
  metadata:
    creationTimestamp: "2022-02-14T10:45:26Z"
    name: mail-sink-5567444f78-f6mhl.178d6514c5d07ce9
    namespace: verify
    uid: 15909270-e1f5-439f-9dbd-95783093cbaa
  reason: Unhealthy
  source:
    component: kubelet
    host: birch-worker
  type: Warning
kind: EventList
metadata:
  resourceVersion: ""
