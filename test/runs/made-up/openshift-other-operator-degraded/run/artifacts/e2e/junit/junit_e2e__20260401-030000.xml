<testsuite name="openshift-tests" tests="2" skipped="0" failures="1" time="41">
  <testcase name="[sig-network][Feature:Router] The HAProxy router should set the configured response header [Suite:openshift/conformance/parallel]" time="41"><failure message="">fail [github.com/openshift/origin/test/extended/router/headers.go:131]: Timed out after 30.001s.
Expected
    &lt;string&gt;: DENY
to equal
    &lt;string&gt;: deny</failure><system-out>  STEP: Creating a kubernetes client @ 04/01/26 03:00:00.1
  STEP: creating route echo in namespace e2e-test-router-headers-x7k2p with header X-Frame-Options: DENY @ 04/01/26 03:00:02
  STEP: the route answers 200 @ 04/01/26 03:00:09
  STEP: waiting for the header @ 04/01/26 03:00:10
fail [github.com/openshift/origin/test/extended/router/headers.go:131]: Timed out after 30.001s.
Expected
    &lt;string&gt;: DENY
to equal
    &lt;string&gt;: deny</system-out></testcase>
  <testcase name="[sig-cli] oc explain should describe routes [Suite:openshift/conformance/parallel]" time="11"></testcase>
</testsuite>
