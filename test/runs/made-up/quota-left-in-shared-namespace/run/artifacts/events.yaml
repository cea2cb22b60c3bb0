apiVersion: v1
items:
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2025-04-13T08:09:13Z'
  involvedObject:
    kind: Pod
    name: charged
    namespace: sandbox-e2e
    uid: b176e97e-6219-46d8-963f-9c4d1e4994e9
  kind: Event
  lastTimestamp: '2025-04-13T08:09:13Z'
  message: Successfully assigned sandbox-e2e/charged to kind-worker
  metadata:
    creationTimestamp: '2025-04-13T08:09:13Z'
    name: charged.17d8d6ffa1cf87cb
    namespace: sandbox-e2e
    uid: d8d6ffa1-cf87-4bfe-9564-351cda312482
  reason: Scheduled
  source:
    component: default-scheduler
  type: Normal
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2025-04-13T08:09:14Z'
  involvedObject:
    kind: Pod
    name: charged
    namespace: sandbox-e2e
    uid: b176e97e-6219-46d8-963f-9c4d1e4994e9
  kind: Event
  lastTimestamp: '2025-04-13T08:09:14Z'
  message: Container image "busybox:1.37" already present on machine
  metadata:
    creationTimestamp: '2025-04-13T08:09:14Z'
    name: charged.17e5d077baf7fc23
    namespace: sandbox-e2e
    uid: e5d077ba-f7fc-438f-bbda-679de448a583
  reason: Pulled
  source:
    component: kubelet
    host: kind-worker
  type: Normal
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2025-04-13T08:09:14Z'
  involvedObject:
    kind: Pod
    name: charged
    namespace: sandbox-e2e
    uid: b176e97e-6219-46d8-963f-9c4d1e4994e9
  kind: Event
  lastTimestamp: '2025-04-13T08:09:14Z'
  message: 'Created container: c'
  metadata:
    creationTimestamp: '2025-04-13T08:09:14Z'
    name: charged.173137d37250c696
    namespace: sandbox-e2e
    uid: 3137d372-50c6-4687-a8fb-dccfd9173be5
  reason: Created
  source:
    component: kubelet
    host: kind-worker
  type: Normal
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2025-04-13T08:09:15Z'
  involvedObject:
    kind: Pod
    name: charged
    namespace: sandbox-e2e
    uid: b176e97e-6219-46d8-963f-9c4d1e4994e9
  kind: Event
  lastTimestamp: '2025-04-13T08:09:15Z'
  message: Started container c
  metadata:
    creationTimestamp: '2025-04-13T08:09:15Z'
    name: charged.1741181b64a77bd9
    namespace: sandbox-e2e
    uid: 41181b64-a77b-493e-bd1a-bed0efa87a57
  reason: Started
  source:
    component: kubelet
    host: kind-worker
  type: Normal
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2025-04-13T08:09:26Z'
  involvedObject:
    kind: Pod
    name: echo-7b6c9d8f54-t6g2s
    namespace: sandbox-e2e
    uid: 40f89425-260d-410d-a40e-9b4d69948414
  kind: Event
  lastTimestamp: '2025-04-13T08:09:26Z'
  message: Successfully assigned sandbox-e2e/echo-7b6c9d8f54-t6g2s to kind-worker
  metadata:
    creationTimestamp: '2025-04-13T08:09:26Z'
    name: echo-7b6c9d8f54-t6g2s.1754ae43427261c4
    namespace: sandbox-e2e
    uid: 54ae4342-7261-448a-9eb4-d5714f5862cd
  reason: Scheduled
  source:
    component: default-scheduler
  type: Normal
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2025-04-13T08:09:27Z'
  involvedObject:
    kind: Pod
    name: echo-7b6c9d8f54-t6g2s
    namespace: sandbox-e2e
    uid: 40f89425-260d-410d-a40e-9b4d69948414
  kind: Event
  lastTimestamp: '2025-04-13T08:09:27Z'
  message: Container image "example/echo:1" already present on machine
  metadata:
    creationTimestamp: '2025-04-13T08:09:27Z'
    name: echo-7b6c9d8f54-t6g2s.17d061789f45db9f
    namespace: sandbox-e2e
    uid: d061789f-45db-4fcd-b9e7-7f348b473371
  reason: Pulled
  source:
    component: kubelet
    host: kind-worker
  type: Normal
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2025-04-13T08:09:27Z'
  involvedObject:
    kind: Pod
    name: echo-7b6c9d8f54-t6g2s
    namespace: sandbox-e2e
    uid: 40f89425-260d-410d-a40e-9b4d69948414
  kind: Event
  lastTimestamp: '2025-04-13T08:09:27Z'
  message: 'Created container: echo'
  metadata:
    creationTimestamp: '2025-04-13T08:09:27Z'
    name: echo-7b6c9d8f54-t6g2s.17c2e3133b9f8a0b
    namespace: sandbox-e2e
    uid: c2e3133b-9f8a-4b25-9e8f-3db5681e8b14
  reason: Created
  source:
    component: kubelet
    host: kind-worker
  type: Normal
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2025-04-13T08:09:28Z'
  involvedObject:
    kind: Pod
    name: echo-7b6c9d8f54-t6g2s
    namespace: sandbox-e2e
    uid: 40f89425-260d-410d-a40e-9b4d69948414
  kind: Event
  lastTimestamp: '2025-04-13T08:09:28Z'
  message: Started container echo
  metadata:
    creationTimestamp: '2025-04-13T08:09:28Z'
    name: echo-7b6c9d8f54-t6g2s.179c7231e1e5c1a3
    namespace: sandbox-e2e
    uid: 9c7231e1-e5c1-4373-a928-718cc1f9cd1d
  reason: Started
  source:
    component: kubelet
    host: kind-worker
  type: Normal
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2025-04-13T08:09:27Z'
  involvedObject:
    kind: ReplicaSet
    name: echo-7b6c9d8f54
    namespace: sandbox-e2e
    uid: 4e617263-654e-415d-8c17-d9a10ac3a1ba
  kind: Event
  lastTimestamp: '2025-04-13T08:09:27Z'
  message: 'Error creating: pods "echo-7b6c9d8f54-k2v8d" is forbidden: exceeded quota: tight-memory, requested:
    requests.memory=460Mi, used: requests.memory=460Mi, limited: requests.memory=800Mi'
  metadata:
    creationTimestamp: '2025-04-13T08:09:27Z'
    name: echo-7b6c9d8f54.17f4ab61c37814e0
    namespace: sandbox-e2e
    uid: f4ab61c3-7814-409e-bb48-b45324a18282
  reason: FailedCreate
  source:
    component: replicaset-controller
  type: Warning
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2025-04-13T08:09:27Z'
  involvedObject:
    kind: ReplicaSet
    name: echo-7b6c9d8f54
    namespace: sandbox-e2e
    uid: 4e617263-654e-415d-8c17-d9a10ac3a1ba
  kind: Event
  lastTimestamp: '2025-04-13T08:09:27Z'
  message: 'Error creating: pods "echo-7b6c9d8f54-x9m4t" is forbidden: exceeded quota: tight-memory, requested:
    requests.memory=460Mi, used: requests.memory=460Mi, limited: requests.memory=800Mi'
  metadata:
    creationTimestamp: '2025-04-13T08:09:27Z'
    name: echo-7b6c9d8f54.17ec6991d3531984
    namespace: sandbox-e2e
    uid: ec6991d3-5319-4442-97ad-f7703a730abd
  reason: FailedCreate
  source:
    component: replicaset-controller
  type: Warning
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2025-04-13T08:09:29Z'
  involvedObject:
    kind: ReplicaSet
    name: echo-7b6c9d8f54
    namespace: sandbox-e2e
    uid: 4e617263-654e-415d-8c17-d9a10ac3a1ba
  kind: Event
  lastTimestamp: '2025-04-13T08:09:29Z'
  message: 'Error creating: pods "echo-7b6c9d8f54-p7w2c" is forbidden: exceeded quota: tight-memory, requested:
    requests.memory=460Mi, used: requests.memory=460Mi, limited: requests.memory=800Mi'
  metadata:
    creationTimestamp: '2025-04-13T08:09:29Z'
    name: echo-7b6c9d8f54.179ecd04a46ba7f3
    namespace: sandbox-e2e
    uid: 9ecd04a4-6ba7-431b-9510-f26f24346791
  reason: FailedCreate
  source:
    component: replicaset-controller
  type: Warning
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2025-04-13T08:09:37Z'
  involvedObject:
    kind: ReplicaSet
    name: echo-7b6c9d8f54
    namespace: sandbox-e2e
    uid: 4e617263-654e-415d-8c17-d9a10ac3a1ba
  kind: Event
  lastTimestamp: '2025-04-13T08:09:37Z'
  message: 'Error creating: pods "echo-7b6c9d8f54-d5n6z" is forbidden: exceeded quota: tight-memory, requested:
    requests.memory=460Mi, used: requests.memory=460Mi, limited: requests.memory=800Mi'
  metadata:
    creationTimestamp: '2025-04-13T08:09:37Z'
    name: echo-7b6c9d8f54.17bb50869f725bbd
    namespace: sandbox-e2e
    uid: bb50869f-725b-4d52-8808-eaed5690c103
  reason: FailedCreate
  source:
    component: replicaset-controller
  type: Warning
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2025-04-13T08:10:08Z'
  involvedObject:
    kind: ReplicaSet
    name: echo-7b6c9d8f54
    namespace: sandbox-e2e
    uid: 4e617263-654e-415d-8c17-d9a10ac3a1ba
  kind: Event
  lastTimestamp: '2025-04-13T08:10:08Z'
  message: 'Error creating: pods "echo-7b6c9d8f54-r8j3f" is forbidden: exceeded quota: tight-memory, requested:
    requests.memory=460Mi, used: requests.memory=460Mi, limited: requests.memory=800Mi'
  metadata:
    creationTimestamp: '2025-04-13T08:10:08Z'
    name: echo-7b6c9d8f54.174450d3f5f539df
    namespace: sandbox-e2e
    uid: 4450d3f5-f539-4f31-9d2a-737ca5876f37
  reason: FailedCreate
  source:
    component: replicaset-controller
  type: Warning
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2025-04-13T08:10:49Z'
  involvedObject:
    kind: ReplicaSet
    name: echo-7b6c9d8f54
    namespace: sandbox-e2e
    uid: 4e617263-654e-415d-8c17-d9a10ac3a1ba
  kind: Event
  lastTimestamp: '2025-04-13T08:10:49Z'
  message: 'Error creating: pods "echo-7b6c9d8f54-h4b9q" is forbidden: exceeded quota: tight-memory, requested:
    requests.memory=460Mi, used: requests.memory=460Mi, limited: requests.memory=800Mi'
  metadata:
    creationTimestamp: '2025-04-13T08:10:49Z'
    name: echo-7b6c9d8f54.174c9c04de2f7029
    namespace: sandbox-e2e
    uid: 4c9c04de-2f70-4903-8a93-0175aa6ed182
  reason: FailedCreate
  source:
    component: replicaset-controller
  type: Warning
kind: List
metadata:
  resourceVersion: ''
