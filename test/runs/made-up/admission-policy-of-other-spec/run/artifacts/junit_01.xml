<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="Kubernetes e2e suite" tests="3" failures="1" time="34.699999999999996" timestamp="2025-01-08T21:30:00">
  <testcase name="[It] [sig-node] DRA cluster lets a policy restrict admin access" classname="Kubernetes e2e suite" time="19.4">
    <system-err>&gt; Enter [BeforeEach] [sig-node] DRA - set up framework | framework.go:200 @ 01/08/25 21:30:05.009
STEP: Building a namespace api object, basename dra - k8s.io/kubernetes/test/e2e/framework/framework.go:260 @ 01/08/25 21:30:05.009
&gt; Enter [It] lets a policy restrict admin access - k8s.io/kubernetes/test/e2e/dra/dra.go:900 @ 01/08/25 21:30:06.007
I0108 21:30:06.007899   71422 dra.go:1031] creating *v1.ValidatingAdmissionPolicy: restrict-admin-access.dra.example.test
I0108 21:30:06.007899   71422 dra.go:1031] creating *v1.ValidatingAdmissionPolicyBinding: restrict-admin-access.dra.example.test-binding
I0108 21:30:23.006779   71422 dra.go:1031] deleting *v1.ValidatingAdmissionPolicyBinding: restrict-admin-access.dra.example.test-binding
I0108 21:30:23.006779   71422 dra.go:1031] deleting *v1.ValidatingAdmissionPolicy: restrict-admin-access.dra.example.test
STEP: Destroying namespace "dra-883" for this suite. - k8s.io/kubernetes/test/e2e/framework/framework.go:360 @ 01/08/25 21:30:24.008</system-err></testcase>
  <testcase name="[It] [sig-node] DRA kubelet registers a plugin" classname="Kubernetes e2e suite" time="8.2">
    <system-err>&gt; Enter [BeforeEach] [sig-node] DRA - set up framework | framework.go:200 @ 01/08/25 21:30:09.006
STEP: Building a namespace api object, basename dra - k8s.io/kubernetes/test/e2e/framework/framework.go:260 @ 01/08/25 21:30:09.006
&gt; Enter [It] registers a plugin - k8s.io/kubernetes/test/e2e/dra/dra.go:900 @ 01/08/25 21:30:10.008
STEP: Destroying namespace "dra-7014" for this suite. - k8s.io/kubernetes/test/e2e/framework/framework.go:360 @ 01/08/25 21:30:17.009</system-err></testcase>
  <testcase name="[It] [sig-node] DRA cluster runs a DaemonSet with admin access" classname="Kubernetes e2e suite" time="7.1">
    <failure message="">[FAILED] create *v1beta1.ResourceClaimTemplate: resourceclaimtemplates.resource.k8s.io "monitor-devices" is forbidden: ValidatingAdmissionPolicy 'restrict-admin-access.dra.example.test' with binding 'restrict-admin-access.dra.example.test-binding' denied request: admin access to devices not enabled
In [It] at: k8s.io/kubernetes/test/e2e/dra/dra.go:1702 @ 01/08/25 21:30:14.008
</failure>
    <system-err>&gt; Enter [BeforeEach] [sig-node] DRA - set up framework | framework.go:200 @ 01/08/25 21:30:08.003
STEP: Building a namespace api object, basename dra - k8s.io/kubernetes/test/e2e/framework/framework.go:260 @ 01/08/25 21:30:08.003
&gt; Enter [It] runs a DaemonSet with admin access - k8s.io/kubernetes/test/e2e/dra/dra.go:900 @ 01/08/25 21:30:09.006
I0108 21:30:14.008532   71422 dra.go:1031] creating *v1beta1.ResourceClaimTemplate monitor-devices
[FAILED] create *v1beta1.ResourceClaimTemplate: resourceclaimtemplates.resource.k8s.io "monitor-devices" is forbidden: ValidatingAdmissionPolicy 'restrict-admin-access.dra.example.test' with binding 'restrict-admin-access.dra.example.test-binding' denied request: admin access to devices not enabled
In [It] at: k8s.io/kubernetes/test/e2e/dra/dra.go:1702 @ 01/08/25 21:30:14.008

STEP: Collecting events from namespace "dra-5120". - k8s.io/kubernetes/test/e2e/framework/debug/dump.go:42 @ 01/08/25 21:30:14.008
I0108 21:30:14.008532   71422 dump.go:53] At 2025-01-08 21:30:09 +0000 UTC - event for dra-test-driver-5xk2p: {default-scheduler } Scheduled: Successfully assigned dra-5120/dra-test-driver-5xk2p to kind-worker
I0108 21:30:14.008532   71422 dump.go:53] At 2025-01-08 21:30:10 +0000 UTC - event for dra-test-driver-5xk2p: {kubelet kind-worker} Pulled: Container image "registry.k8s.io/sig-storage/hostpathplugin:v1.7.3" already present on machine
I0108 21:30:14.008532   71422 dump.go:53] At 2025-01-08 21:30:10 +0000 UTC - event for dra-test-driver-5xk2p: {kubelet kind-worker} Created: Created container: plugin
I0108 21:30:14.008532   71422 dump.go:53] At 2025-01-08 21:30:11 +0000 UTC - event for dra-test-driver-5xk2p: {kubelet kind-worker} Started: Started container plugin
STEP: Destroying namespace "dra-5120" for this suite. - k8s.io/kubernetes/test/e2e/framework/framework.go:360 @ 01/08/25 21:30:15.005</system-err></testcase>
</testsuite>
</testsuites>
