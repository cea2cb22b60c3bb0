apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2023-10-09T13:07:49Z'
    labels:
      app: coredns
      pod-template-hash: prrd8bn6k
    name: coredns-prrd8bn6k-9vvff
    namespace: kube-system
    ownerReferences:
    - apiVersion: apps/v1
      controller: true
      kind: ReplicaSet
      name: coredns-prrd8bn6k
      uid: 6a614ef4-bf3a-4985-939e-ad9f29980d10
    uid: 0d0a7d6c-1223-4270-9802-3dc9ee965309
  spec:
    containers:
    - image: registry.k8s.io/coredns/coredns:v1.9.3
      name: coredns
    nodeName: kind-control-plane
  status:
    conditions:
    - lastTransitionTime: '2023-10-09T13:07:49Z'
      status: 'True'
      type: PodScheduled
    - lastTransitionTime: '2023-10-09T13:07:54Z'
      status: 'True'
      type: Ready
    containerStatuses:
    - image: registry.k8s.io/coredns/coredns:v1.9.3
      name: coredns
      ready: true
      restartCount: 0
      state:
        running:
          startedAt: '2023-10-09T13:07:51Z'
    phase: Running
    startTime: '2023-10-09T13:07:49Z'
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2023-10-09T13:07:49Z'
    labels:
      app: coredns
      pod-template-hash: prrd8bn6k
    name: coredns-prrd8bn6k-7gnvb
    namespace: kube-system
    ownerReferences:
    - apiVersion: apps/v1
      controller: true
      kind: ReplicaSet
      name: coredns-prrd8bn6k
      uid: 6a614ef4-bf3a-4985-939e-ad9f29980d10
    uid: b19cae9b-181b-4ef7-8262-67a590490eff
  spec:
    containers:
    - image: registry.k8s.io/coredns/coredns:v1.9.3
      name: coredns
    nodeName: kind-control-plane
  status:
    conditions:
    - lastTransitionTime: '2023-10-09T13:07:49Z'
      status: 'True'
      type: PodScheduled
    - lastTransitionTime: '2023-10-09T13:07:54Z'
      status: 'True'
      type: Ready
    containerStatuses:
    - image: registry.k8s.io/coredns/coredns:v1.9.3
      name: coredns
      ready: true
      restartCount: 0
      state:
        running:
          startedAt: '2023-10-09T13:07:51Z'
    phase: Running
    startTime: '2023-10-09T13:07:49Z'
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2023-10-09T13:07:49Z'
    name: kube-proxy-psvtf
    namespace: kube-system
    uid: 3bff76d1-9701-42ca-83bc-a864efef4b2f
  spec:
    containers:
    - image: registry.k8s.io/kube-proxy:v1.27.3
      name: kube-proxy
    nodeName: kind-control-plane
  status:
    conditions:
    - lastTransitionTime: '2023-10-09T13:07:49Z'
      status: 'True'
      type: PodScheduled
    - lastTransitionTime: '2023-10-09T13:07:54Z'
      status: 'True'
      type: Ready
    containerStatuses:
    - image: registry.k8s.io/kube-proxy:v1.27.3
      name: kube-proxy
      ready: true
      restartCount: 0
      state:
        running:
          startedAt: '2023-10-09T13:07:51Z'
    phase: Running
    startTime: '2023-10-09T13:07:49Z'
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2023-10-09T13:07:49Z'
    name: kube-proxy-jphnj
    namespace: kube-system
    uid: 2e20205e-68d7-43c4-a853-c0ed138448fa
  spec:
    containers:
    - image: registry.k8s.io/kube-proxy:v1.27.3
      name: kube-proxy
    nodeName: kind-worker
  status:
    conditions:
    - lastTransitionTime: '2023-10-09T13:07:49Z'
      status: 'True'
      type: PodScheduled
    - lastTransitionTime: '2023-10-09T13:07:54Z'
      status: 'True'
      type: Ready
    containerStatuses:
    - image: registry.k8s.io/kube-proxy:v1.27.3
      name: kube-proxy
      ready: true
      restartCount: 0
      state:
        running:
          startedAt: '2023-10-09T13:07:51Z'
    phase: Running
    startTime: '2023-10-09T13:07:49Z'
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2023-10-09T13:12:49Z'
    labels:
      app: trace-sink
      pod-template-hash: ztwtjczs5
    name: trace-sink-ztwtjczs5-9vkg6
    namespace: observability
    ownerReferences:
    - apiVersion: apps/v1
      controller: true
      kind: ReplicaSet
      name: trace-sink-ztwtjczs5
      uid: 000afc0e-080e-450a-a8db-be97fbd10298
    uid: 0baa1191-9e97-438c-b61b-93a21f52dc61
  spec:
    containers:
    - image: registry.example.test/ci/sink:1.4.2
      name: sink
    nodeName: kind-worker
  status:
    conditions:
    - lastTransitionTime: '2023-10-09T13:12:49Z'
      status: 'True'
      type: PodScheduled
    - lastTransitionTime: '2023-10-09T13:12:49Z'
      message: 'containers with unready status: [sink]'
      reason: ContainersNotReady
      status: 'False'
      type: Ready
    containerStatuses:
    - image: registry.example.test/ci/sink:1.4.2
      lastState:
        terminated:
          exitCode: 1
          finishedAt: '2023-10-09T13:26:44Z'
          reason: Error
      name: sink
      ready: false
      restartCount: 7
      state:
        waiting:
          message: back-off 5m0s restarting failed container=sink pod=trace-sink-ztwtjczs5-9vkg6_observability(0baa1191-9e97-438c-b61b-93a21f52dc61)
          reason: CrashLoopBackOff
    phase: Running
    startTime: '2023-10-09T13:12:49Z'
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2023-10-09T13:07:49Z'
    labels:
      app: cert-manager
      pod-template-hash: 8d48bk9zz
    name: cert-manager-8d48bk9zz-89bds
    namespace: cert-manager
    ownerReferences:
    - apiVersion: apps/v1
      controller: true
      kind: ReplicaSet
      name: cert-manager-8d48bk9zz
      uid: d11ddf6f-e964-4c46-a66c-873e2a766c20
    uid: 6d35cbbb-74df-4ba0-85cf-756622f288e8
  spec:
    containers:
    - image: registry.example.test/ci/cert:1.4.2
      name: cert
    nodeName: kind-worker
  status:
    conditions:
    - lastTransitionTime: '2023-10-09T13:07:49Z'
      status: 'True'
      type: PodScheduled
    - lastTransitionTime: '2023-10-09T13:07:54Z'
      status: 'True'
      type: Ready
    containerStatuses:
    - image: registry.example.test/ci/cert:1.4.2
      name: cert
      ready: true
      restartCount: 0
      state:
        running:
          startedAt: '2023-10-09T13:07:51Z'
    phase: Running
    startTime: '2023-10-09T13:07:49Z'
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2023-10-09T13:07:49Z'
    labels:
      app: cert-manager-cainjector
      pod-template-hash: nkjmvdzrx
    name: cert-manager-cainjector-nkjmvdzrx-782w6
    namespace: cert-manager
    ownerReferences:
    - apiVersion: apps/v1
      controller: true
      kind: ReplicaSet
      name: cert-manager-cainjector-nkjmvdzrx
      uid: 8c32b419-ec89-427d-93c0-040e56c4dc91
    uid: 68b5ec62-9ead-4a7c-bc0a-efde148d0805
  spec:
    containers:
    - image: registry.example.test/ci/cert:1.4.2
      name: cert
    nodeName: kind-worker
  status:
    conditions:
    - lastTransitionTime: '2023-10-09T13:07:49Z'
      status: 'True'
      type: PodScheduled
    - lastTransitionTime: '2023-10-09T13:07:54Z'
      status: 'True'
      type: Ready
    containerStatuses:
    - image: registry.example.test/ci/cert:1.4.2
      name: cert
      ready: true
      restartCount: 0
      state:
        running:
          startedAt: '2023-10-09T13:07:51Z'
    phase: Running
    startTime: '2023-10-09T13:07:49Z'
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2023-10-09T13:07:49Z'
    labels:
      app: cert-manager-webhook
      pod-template-hash: mpbb6w2ch
    name: cert-manager-webhook-mpbb6w2ch-l6zg9
    namespace: cert-manager
    ownerReferences:
    - apiVersion: apps/v1
      controller: true
      kind: ReplicaSet
      name: cert-manager-webhook-mpbb6w2ch
      uid: a0e1365c-dda2-4aff-b81b-78e4834728be
    uid: a90f0b0f-753c-4739-b91e-3b84bb2b44ff
  spec:
    containers:
    - image: registry.example.test/ci/cert:1.4.2
      name: cert
    nodeName: kind-worker
  status:
    conditions:
    - lastTransitionTime: '2023-10-09T13:07:49Z'
      status: 'True'
      type: PodScheduled
    - lastTransitionTime: '2023-10-09T13:07:54Z'
      status: 'True'
      type: Ready
    containerStatuses:
    - image: registry.example.test/ci/cert:1.4.2
      name: cert
      ready: true
      restartCount: 0
      state:
        running:
          startedAt: '2023-10-09T13:07:51Z'
    phase: Running
    startTime: '2023-10-09T13:07:49Z'
kind: List
metadata:
  resourceVersion: ''
