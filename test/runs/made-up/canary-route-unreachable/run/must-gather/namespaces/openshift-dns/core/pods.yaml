---
apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2022-02-14T10:30:00Z"
    generateName: dns-default-
    labels:
      app: dns-default
    name: dns-default-7b4fv
    namespace: openshift-dns
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: DaemonSet
      name: dns-default
      uid: 20c2a513-ea4a-5bed-8527-f2094f8480d9
    resourceVersion: "1239"
    uid: abb0e4e2-69d2-4ecc-9723-7a0433a7119e
  spec:
    containers:
    - image: registry.example.test/ci/dns-default:1.23.2
      name: dns-default
      resources: {}
    nodeName: birch-worker
    restartPolicy: Always
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2022-02-14T10:30:00Z"
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2022-02-14T10:30:08Z"
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2022-02-14T10:30:08Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2022-02-14T10:30:00Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: cri-o://9340c89c16b3a3829ce6bf178f2290f2e1a6091b6f5e84008e7b2b0f1a2b7104
      image: registry.example.test/ci/dns-default:1.23.2
      imageID: registry.example.test/ci/dns-default@sha256:a105c1fcd2b5ac4b60c53481f4d888d64db468b5a6c0a4fe375b00ce9b80ccb7
      lastState: {}
      name: dns-default
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2022-02-14T10:30:02Z"
    phase: Running
    podIP: 10.244.1.4
    qosClass: BestEffort
    startTime: "2022-02-14T10:30:00Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2022-02-14T10:30:00Z"
    generateName: dns-default-
    labels:
      app: dns-default
    name: dns-default-t8ccl
    namespace: openshift-dns
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: DaemonSet
      name: dns-default
      uid: 20c2a513-ea4a-5bed-8527-f2094f8480d9
    resourceVersion: "5277"
    uid: 965d4490-5334-4d66-88b7-ee4740f70cf3
  spec:
    containers:
    - image: registry.example.test/ci/dns-default:1.23.2
      name: dns-default
      resources: {}
    nodeName: birch-worker2
    restartPolicy: Always
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2022-02-14T10:30:00Z"
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2022-02-14T10:30:08Z"
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2022-02-14T10:30:08Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2022-02-14T10:30:00Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: cri-o://527063ba8096eb04f86dff7796607f2335e3b32e1dc471d8819b8ba433836670
      image: registry.example.test/ci/dns-default:1.23.2
      imageID: registry.example.test/ci/dns-default@sha256:839873c171a7103223842daf5e316f9dae3df8443271aa773dc32b312a8613b2
      lastState: {}
      name: dns-default
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2022-02-14T10:30:02Z"
    phase: Running
    podIP: 10.244.1.5
    qosClass: BestEffort
    startTime: "2022-02-14T10:30:00Z"
kind: PodList
metadata:
  resourceVersion: ""
