apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2026-03-13T13:00:01Z'
    labels:
      app: api-docs
    name: api-docs-6b8d7f9c44-z5rvx
    namespace: kuttl-test-civil-heron
    ownerReferences:
    - apiVersion: apps/v1
      controller: true
      kind: ReplicaSet
      name: api-docs-6b8d7f9c44
      uid: 84542265-c054-47ed-afe3-8179c22dab9a
    uid: c9764667-37ac-411a-9fd2-eb1d0f45e746
  spec:
    containers:
    - image: registry.example.test/api-docs:1.4.2
      name: api-docs
    nodeName: kind-worker
  status:
    conditions:
    - lastTransitionTime: '2026-03-13T13:00:01Z'
      reason: ContainersNotReady
      status: 'False'
      type: Ready
    - lastTransitionTime: '2026-03-13T13:00:01Z'
      status: 'True'
      type: PodScheduled
    containerStatuses:
    - image: registry.example.test/api-docs:1.4.2
      lastState:
        terminated:
          exitCode: 1
          finishedAt: '2026-03-13T13:01:33Z'
          reason: Error
          startedAt: '2026-03-13T13:01:32Z'
      name: api-docs
      ready: false
      restartCount: 4
      state:
        waiting:
          message: back-off 1m20s restarting failed container=api-docs pod=api-docs-6b8d7f9c44-z5rvx_kuttl-test-civil-heron(c9764667-37ac-411a-9fd2-eb1d0f45e746)
          reason: CrashLoopBackOff
    phase: Running
    startTime: '2026-03-13T13:00:01Z'
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2026-03-13T13:00:01Z'
    labels:
      app: api
    name: api-7d9f6c8b55-n2kqw
    namespace: kuttl-test-civil-heron
    ownerReferences:
    - apiVersion: apps/v1
      controller: true
      kind: ReplicaSet
      name: api-7d9f6c8b55
      uid: fdcf8dc5-e32e-453d-b4db-9ff37b4413c4
    uid: 3a598efb-e748-4129-bf3e-e8969df40bd7
  spec:
    containers:
    - image: registry.example.test/api:1.4.2
      name: api
    nodeName: kind-worker
    volumes:
    - configMap:
        name: route-table
      name: routes
  status:
    conditions:
    - lastTransitionTime: '2026-03-13T13:00:01Z'
      reason: ContainersNotReady
      status: 'False'
      type: Ready
    - lastTransitionTime: '2026-03-13T13:00:01Z'
      status: 'True'
      type: PodScheduled
    containerStatuses:
    - image: registry.example.test/api:1.4.2
      lastState: {}
      name: api
      ready: false
      restartCount: 0
      state:
        waiting:
          reason: ContainerCreating
    phase: Pending
    startTime: '2026-03-13T13:00:01Z'
kind: List
metadata:
  resourceVersion: ''
