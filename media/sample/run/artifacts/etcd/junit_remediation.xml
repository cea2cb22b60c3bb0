<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="fleet-e2e" tests="1" failures="1" time="785">
  <testcase name="[It] Machine health checks replaces an unhealthy control plane machine" classname="fleet-e2e" status="failed" time="785">
    <failure type="failed">[FAILED] Timed out after 600.001s.
pine-cp-x4m7q was not replaced
In [It] at: /go/src/example.com/fleet/test/capi/remediation.go:18 @ 03/10/26 10:53:05.001</failure>
    <system-err>&gt; Enter [It] replaces an unhealthy control plane machine - /go/src/example.com/fleet/test/capi/remediation.go:12 @ 03/10/26 10:40:00
&lt; Exit [It] replaces an unhealthy control plane machine - /go/src/example.com/fleet/test/capi/remediation.go:12 @ 03/10/26 10:53:05.001 (13m5.001s)</system-err>
  </testcase>
</testsuite>
