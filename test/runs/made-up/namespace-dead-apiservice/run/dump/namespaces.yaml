apiVersion: v1
items:
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: '2023-09-28T21:48:20Z'
    name: default
    resourceVersion: '8300'
    uid: fcf3e52d-7e4a-405c-9539-007824be3c7d
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: '2023-09-28T21:48:20Z'
    name: kube-system
    resourceVersion: '8300'
    uid: bbb2bb2c-5b7b-4f09-97cc-25a83f4d2213
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: '2023-09-28T22:00:41Z'
    deletionTimestamp: '2023-09-28T22:01:17Z'
    name: netpol-x
    resourceVersion: '9041'
    uid: 74ab75c1-021c-4e68-b355-2215553ed05e
  spec:
    finalizers:
    - kubernetes
  status:
    conditions:
    - lastTransitionTime: '2023-09-28T22:01:22Z'
      message: 'Discovery failed for some groups, 1 failing: unable to retrieve the complete list of server APIs:
        stats.weir.example.test/v1alpha1: stale GroupVersion discovery: stats.weir.example.test/v1alpha1'
      reason: DiscoveryFailed
      status: 'True'
      type: NamespaceDeletionDiscoveryFailure
    - lastTransitionTime: '2023-09-28T22:01:23Z'
      message: All legacy kube types successfully parsed
      reason: ParsedGroupVersions
      status: 'False'
      type: NamespaceDeletionGroupVersionParsingFailure
    - lastTransitionTime: '2023-09-28T22:01:23Z'
      message: All content successfully deleted, may be waiting on finalization
      reason: ContentDeleted
      status: 'False'
      type: NamespaceDeletionContentFailure
    - lastTransitionTime: '2023-09-28T22:01:35Z'
      message: All content successfully removed
      reason: ContentRemoved
      status: 'False'
      type: NamespaceContentRemaining
    - lastTransitionTime: '2023-09-28T22:01:23Z'
      message: All content-preserving finalizers finished
      reason: ContentHasNoFinalizers
      status: 'False'
      type: NamespaceFinalizersRemaining
    phase: Terminating
kind: List
metadata:
  resourceVersion: ''
