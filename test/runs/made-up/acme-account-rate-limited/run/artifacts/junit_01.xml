<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="E2E Suite" tests="1" failures="1" errors="0" timestamp="2023-10-09T13:22:49" time="304">
<testcase name="[It] [Conformance] Certificates are issued for one DNS name" classname="E2E Suite" time="304"><failure message="[FAILED] Unexpected error:">[FAILED] Unexpected error:
    &lt;*errors.errorString | 0xc000214c30&gt;: 
    timed out waiting for the condition
    {
        s: "timed out waiting for the condition",
    }
occurred
In [It] at: /src/test/e2e/conformance_test.go:71 @ 10/09/23 13:27:53.361</failure><system-err>STEP: Using the namespace e2e-tests-acme-k7m2x @ 10/09/23 13:22:49.113
STEP: Creating an ACME Issuer @ 10/09/23 13:22:50.150
STEP: Creating a Certificate @ 10/09/23 13:22:53.261
STEP: Waiting for the Certificate to be issued... @ 10/09/23 13:22:53.261
[FAILED] in [It] - /src/test/e2e/conformance_test.go:71 @ 10/09/23 13:27:53.361</system-err></testcase>
</testsuite>
