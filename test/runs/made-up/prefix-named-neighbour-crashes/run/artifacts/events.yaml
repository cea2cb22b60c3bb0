apiVersion: v1
items:
- apiVersion: v1
  count: 8
  firstTimestamp: '2026-03-13T13:00:02Z'
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: api-7d9f6c8b55-n2kqw
    namespace: kuttl-test-civil-heron
    uid: 3a598efb-e748-4129-bf3e-e8969df40bd7
  kind: Event
  lastTimestamp: '2026-03-13T13:01:06Z'
  message: 'MountVolume.SetUp failed for volume "routes" : configmap "route-table" not found'
  metadata:
    creationTimestamp: '2026-03-13T13:00:02Z'
    name: api-7d9f6c8b55-n2kqw.189c68172c22745f
    namespace: kuttl-test-civil-heron
    uid: e3ae926d-77c7-4d49-8d27-6b8ae53c67db
  reason: FailedMount
  source:
    component: kubelet
  type: Warning
- apiVersion: v1
  count: 10
  firstTimestamp: '2026-03-13T13:00:07Z'
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: api-docs-6b8d7f9c44-z5rvx
    namespace: kuttl-test-civil-heron
    uid: c9764667-37ac-411a-9fd2-eb1d0f45e746
  kind: Event
  lastTimestamp: '2026-03-13T13:01:58Z'
  message: Back-off restarting failed container api-docs in pod api-docs-6b8d7f9c44-z5rvx_kuttl-test-civil-heron(c9764667-37ac-411a-9fd2-eb1d0f45e746)
  metadata:
    creationTimestamp: '2026-03-13T13:00:07Z'
    name: api-docs-6b8d7f9c44-z5rvx.189c681855dba629
    namespace: kuttl-test-civil-heron
    uid: c0701495-7d53-4efe-adff-e1a53b0a2d1d
  reason: BackOff
  source:
    component: kubelet
  type: Warning
kind: List
metadata:
  resourceVersion: ''
