apiVersion: v1
items:
- apiVersion: cert-manager.io/v1
  kind: Issuer
  metadata:
    creationTimestamp: '2023-10-09T13:22:50Z'
    name: staging
    namespace: e2e-tests-acme-k7m2x
    uid: f0138e35-0b8f-4911-abb7-312225b79476
  spec:
    acme:
      server: https://acme-staging-v02.api.letsencrypt.org/directory
  status:
    conditions:
    - lastTransitionTime: '2023-10-09T13:22:52Z'
      message: 'Failed to register ACME account: 429 urn:ietf:params:acme:error:rateLimited:
        Error creating new account :: too many registrations for this IP: see https://letsencrypt.org/docs/rate-limits/'
      reason: ErrRegisterACMEAccount
      status: 'False'
      type: Ready
- apiVersion: cert-manager.io/v1
  kind: Certificate
  metadata:
    creationTimestamp: '2023-10-09T13:22:53Z'
    name: shopfront
    namespace: e2e-tests-acme-k7m2x
    uid: 480faa9c-b6e8-47fc-9403-19f01ee4438b
  spec:
    issuerRef:
      kind: Issuer
      name: staging
    secretName: shopfront-tls
  status:
    conditions:
    - lastTransitionTime: '2023-10-09T13:22:53Z'
      message: Issuing certificate as Secret does not exist
      reason: DoesNotExist
      status: 'False'
      type: Ready
    - lastTransitionTime: '2023-10-09T13:22:53Z'
      message: Issuing certificate as Secret does not exist
      reason: DoesNotExist
      status: 'True'
      type: Issuing
- apiVersion: cert-manager.io/v1
  kind: CertificateRequest
  metadata:
    creationTimestamp: '2023-10-09T13:22:54Z'
    name: shopfront-1
    namespace: e2e-tests-acme-k7m2x
    ownerReferences:
    - apiVersion: cert-manager.io/v1
      controller: true
      kind: Certificate
      name: shopfront
      uid: 480faa9c-b6e8-47fc-9403-19f01ee4438b
    uid: deb84895-244e-4a7a-82d2-08c437df7397
  spec:
    issuerRef:
      kind: Issuer
      name: staging
  status:
    conditions:
    - lastTransitionTime: '2023-10-09T13:22:54Z'
      reason: cert-manager.io
      status: 'True'
      type: Approved
    - lastTransitionTime: '2023-10-09T13:22:54Z'
      message: Referenced issuer does not have a Ready status condition
      reason: Pending
      status: 'False'
      type: Ready
- apiVersion: cert-manager.io/v1
  kind: ClusterIssuer
  metadata:
    creationTimestamp: '2023-10-09T13:07:49Z'
    name: selfsigned
    uid: d33f8302-df94-4249-aab0-1fe898328b6f
  status:
    conditions:
    - lastTransitionTime: '2023-10-09T13:07:59Z'
      reason: IsReady
      status: 'True'
      type: Ready
kind: List
metadata:
  resourceVersion: ''
