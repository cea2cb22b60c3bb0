<testsuite name="openshift-tests" tests="6" failures="1" time="32.1" timestamp="2026-03-10T09:43:00Z">
  <testcase name="[sig-api-machinery][Feature:APIServer][Late] kubelet terminates kube-apiserver gracefully [Suite:openshift/conformance/parallel]" time="2.1"></testcase>
  <testcase name="[sig-api-machinery][Feature:APIServer][Late] kubelet terminates kube-apiserver gracefully extended [Suite:openshift/conformance/parallel]" time="3.4"></testcase>
  <testcase name="[sig-api-machinery][Feature:APIServer][Late] kube-apiserver terminates within graceful termination period [Suite:openshift/conformance/parallel]" time="4.7"></testcase>
  <testcase name="[sig-api-machinery][Feature:APIServer][Late] API LBs follow /readyz of kube-apiserver and stop sending requests [Suite:openshift/conformance/parallel]" time="6.0">
    <failure message="">fail [example.test/platform/test/apiserver/graceful_termination.go:50]: LateConnections on master-1, and its audit log has no graceful rejection: the connections were probably reset</failure>
  </testcase>
  <testcase name="[sig-api-machinery][Feature:APIServer][Late] API LBs follow /readyz of kube-apiserver and stop sending requests before server shutdowns for external clients [Suite:openshift/conformance/parallel]" time="7.3"></testcase>
  <testcase name="[sig-api-machinery][Feature:APIServer][Late] API LBs follow /readyz of kube-apiserver and don&apos;t send request early [Suite:openshift/conformance/parallel]" time="8.6"></testcase>
</testsuite>
