<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="openshift-tests" tests="2" failures="1" time="0">
  <testcase name="[sig-api-machinery] disruption/kube-api connection/new should be available throughout the test" time="0"></testcase>
  <testcase name="[sig-network-edge] ns/openshift-console route/console disruption/ingress-to-console connection/new should be available throughout the test" time="0">
    <failure message="">backend-disruption-name/ingress-to-console-new-connections connection/new disruption/openshift-tests namespace/openshift-console route/console was unreachable during disruption:  for at least 2m31s (maxAllowed=2s):

Feb 01 14:07:58.149 - 151s  E backend-disruption-name/ingress-to-console-new-connections connection/new disruption/openshift-tests namespace/openshift-console route/console reason/DisruptionBegan request-audit-id/f3a50cbb-0f03-4440-991b-8a36a924f0b0 backend-disruption-name/ingress-to-console-new-connections connection/new disruption/openshift-tests namespace/openshift-console route/console stopped responding to GET requests over new connections: Get "https://console-openshift-console.apps.ci-op-x4.example.test/healthz": EOF</failure></testcase>
</testsuite>
</testsuites>
