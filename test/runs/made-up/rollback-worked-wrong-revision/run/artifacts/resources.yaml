apiVersion: v1
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: '3'
    creationTimestamp: '2026-06-24T12:58:00Z'
    generation: 3
    name: frontend
    namespace: rollout
    resourceVersion: '4940'
    uid: a9ce9906-00b8-45ca-b9f2-fad80997d061
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: frontend
    template:
      metadata:
        labels:
          app: frontend
      spec:
        containers:
        - image: registry.example.test/apps/frontend:1.8.0
          name: frontend
          resources:
            limits:
              memory: 128Mi
            requests:
              cpu: 100m
              memory: 64Mi
        restartPolicy: Always
        serviceAccountName: default
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: '2026-06-24T12:58:03Z'
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: 'True'
      type: Available
    observedGeneration: 3
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
kind: List
metadata:
  resourceVersion: ''
