<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="E2E Suite" tests="1" failures="1" errors="0" timestamp="2023-03-07T14:32:41" time="1330">
<testcase name="[It] Workload cluster comes up with three control planes" classname="E2E Suite" time="1330"><failure message="[FAILED] Timed out after 1200.001s.">[FAILED] Timed out after 1200.001s.
No Control Plane machines came into existence. 
Expected
    &lt;bool&gt;: false
to be true
In [It] at: /src/test/e2e/workload_test.go:71 @ 03/07/23 14:54:51.323</failure><system-err>STEP: Creating namespace "capz-e2e-r4k9tz" for hosting the cluster @ 03/07/23 14:32:41.113
STEP: Waiting for one control plane node to exist @ 03/07/23 14:34:51.923
[FAILED] in [It] - /src/test/e2e/workload_test.go:71 @ 03/07/23 14:54:51.323</system-err></testcase>
</testsuite>
