apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2025-06-28T01:16:21Z"
  deletionTimestamp: "2025-06-28T01:17:02Z"
  name: tenant-oak
  resourceVersion: "8303"
  uid: 72560cd4-b8e5-4e9f-8781-d9ead7f484c0
spec:
  finalizers:
  - kubernetes
status:
  conditions:
  - lastTransitionTime: "2025-06-28T01:17:08Z"
    message: All resources successfully discovered
    reason: ResourcesDiscovered
    status: "False"
    type: NamespaceDeletionDiscoveryFailure
  - lastTransitionTime: "2025-06-28T01:17:08Z"
    message: 'Some resources are remaining: kafkatopics.kafka.strimzi.io has 1 resource instances'
    reason: SomeResourcesRemain
    status: "True"
    type: NamespaceContentRemaining
  - lastTransitionTime: "2025-06-28T01:17:08Z"
    message: 'Some content in the namespace has finalizers remaining: strimzi.io/topic-operator in 1 resource instances'
    reason: SomeFinalizersRemain
    status: "True"
    type: NamespaceFinalizersRemaining
  phase: Terminating
