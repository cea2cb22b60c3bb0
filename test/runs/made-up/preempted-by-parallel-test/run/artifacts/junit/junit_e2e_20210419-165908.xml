<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="openshift-tests" tests="3" failures="1" time="41.5">
  <testcase name="[sig-cli] oc explain should describe built-in types [Suite:openshift/conformance/parallel]" time="11.2"></testcase>
  <testcase name="[sig-api-machinery] ResourceQuota should count pods of a priority class [Suite:openshift/conformance/parallel] [Suite:k8s]" time="13.4">
    <system-out>STEP: Building a namespace api object, basename quota-priority
Apr 19 16:58:50.005: INFO: About to run a Kube e2e test, ensuring namespace is privileged
STEP: Creating a ResourceQuota with priority class scope
STEP: Creating a pod with priority class
Apr 19 16:58:53.008: INFO: Created pod e2e-quota-priority-8850/testpod-high
STEP: Deleting the pod
STEP: Destroying namespace "e2e-quota-priority-8850" for this suite.</system-out></testcase>
  <testcase name="[k8s.io] InitContainer should run init containers one after another [Suite:openshift/conformance/parallel] [Suite:k8s]" time="16.9">
    <failure message="">fail [k8s.io/kubernetes@v1.20.0/test/e2e/common/init_container.go:227]: Unexpected error:
    &lt;*errors.StatusError | 0xc001b2e640&gt;: pods "pod-init-5a430d5e-bdb3-48b0-8c3d-252088e273eb" not found
occurred</failure>
    <system-out>[BeforeEach] [k8s.io] InitContainer
STEP: Building a namespace api object, basename init-order
Apr 19 16:58:51.005: INFO: About to run a Kube e2e test, ensuring namespace is privileged
STEP: creating the pod
Apr 19 16:58:52.005: INFO: PodSpec: initContainers in spec.initContainers
STEP: Collecting events from namespace "e2e-init-order-7691".
STEP: Found 4 events.
Apr 19 16:59:06.008: INFO: At 2021-04-19 16:58:52 +0000 UTC - event for pod-init-5a430d5e-bdb3-48b0-8c3d-252088e273eb: {default-scheduler } Scheduled: Successfully assigned e2e-init-order-7691/pod-init-5a430d5e-bdb3-48b0-8c3d-252088e273eb to ip-10-0-151-23.us-west-2.compute.internal
Apr 19 16:59:06.008: INFO: At 2021-04-19 16:58:54 +0000 UTC - event for pod-init-5a430d5e-bdb3-48b0-8c3d-252088e273eb: {default-scheduler } Preempted: Preempted by e2e-quota-priority-8850/testpod-high on node ip-10-0-151-23.us-west-2.compute.internal
Apr 19 16:59:06.008: INFO: At 2021-04-19 16:58:54 +0000 UTC - event for pod-init-5a430d5e-bdb3-48b0-8c3d-252088e273eb: {multus } AddedInterface: Add eth0 [10.129.2.61/23]
Apr 19 16:59:06.008: INFO: At 2021-04-19 16:58:56 +0000 UTC - event for pod-init-5a430d5e-bdb3-48b0-8c3d-252088e273eb: {kubelet ip-10-0-151-23.us-west-2.compute.internal} Killing: Stopping container init1
Apr 19 16:59:06.008: INFO: POD  NODE  PHASE  GRACE  CONDITIONS
STEP: Destroying namespace "e2e-init-order-7691" for this suite.
fail [k8s.io/kubernetes@v1.20.0/test/e2e/common/init_container.go:227]: Unexpected error:
    &lt;*errors.StatusError | 0xc001b2e640&gt;: pods "pod-init-5a430d5e-bdb3-48b0-8c3d-252088e273eb" not found
occurred</system-out></testcase>
</testsuite>
</testsuites>
