---
apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2022-02-14T10:45:22Z"
    generateName: mail-sink-5567444f78-
    labels:
      app: mail-sink
      pod-template-hash: 5567444f78
    name: mail-sink-5567444f78-f6mhl
    namespace: verify
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: mail-sink-5567444f78
      uid: 6a9145c8-ebda-5440-99d5-d3cef24b8ddf
    resourceVersion: "3769"
    uid: 3f95a7b8-05f8-44b1-bd1a-43af21550e1c
  spec:
    containers:
    - image: registry.example.test/ci/mail-sink:1.23.2
      name: mail-sink
      resources: {}
    nodeName: birch-worker
    restartPolicy: Always
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2022-02-14T10:45:22Z"
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2022-02-14T10:45:30Z"
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2022-02-14T10:45:30Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2022-02-14T10:45:22Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: cri-o://c2decac345fee530b18a5740478e060ff079a6fcc426aeef034323a38c4701ae
      image: registry.example.test/ci/mail-sink:1.23.2
      imageID: registry.example.test/ci/mail-sink@sha256:cb231d2d991bd262b1ca6d452b3cc9ed680be46e184e1de5bef46445709bcdbb
      lastState: {}
      name: mail-sink
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2022-02-14T10:45:24Z"
    phase: Running
    podIP: 10.244.1.6
    qosClass: BestEffort
    startTime: "2022-02-14T10:45:22Z"
kind: PodList
metadata:
  resourceVersion: ""
