apiVersion: v1
items:
- apiVersion: apiregistration.k8s.io/v1
  kind: APIService
  metadata:
    creationTimestamp: '2023-09-28T21:48:20Z'
    name: v1.apps
    resourceVersion: '8300'
    uid: 5133903d-f865-40f1-892e-3762c95351ef
  spec:
    group: apps
    version: v1
  status:
    conditions:
    - lastTransitionTime: '2023-09-28T21:48:20Z'
      message: Local APIServices are always available
      reason: Local
      status: 'True'
      type: Available
- apiVersion: apiregistration.k8s.io/v1
  kind: APIService
  metadata:
    creationTimestamp: '2023-09-28T22:00:01Z'
    name: v1alpha1.stats.weir.example.test
    resourceVersion: '9001'
    uid: b1238bf6-2e9c-40cf-8aee-06d0e3dd5eca
  spec:
    group: stats.weir.example.test
    service:
      name: weir-stats
      namespace: kube-system
      port: 443
    version: v1alpha1
  status:
    conditions:
    - lastTransitionTime: '2023-09-28T22:00:39Z'
      message: endpoints for service/weir-stats in "kube-system" have no addresses with port name "https"
      reason: MissingEndpoints
      status: 'False'
      type: Available
kind: List
metadata:
  resourceVersion: ''
