apiVersion: v1
items:
- apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingWebhookConfiguration
  metadata:
    creationTimestamp: '2021-12-28T17:28:25Z'
    name: mesh-injector
    uid: 8c87ebd4-b315-41b2-81c3-852122cd3e42
  webhooks:
  - clientConfig:
      service:
        name: injector
        namespace: mesh-mem
        path: /mutate
        port: 443
    failurePolicy: Fail
    name: inject.mesh.example.test
    rules:
    - apiGroups:
      - ''
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - pods
kind: List
metadata:
  resourceVersion: ''
