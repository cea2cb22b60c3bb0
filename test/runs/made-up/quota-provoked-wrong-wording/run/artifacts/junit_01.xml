<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="2" disabled="0" errors="0" failures="1" time="15.000">
  <testsuite name="Tenancy e2e" package="/src/test/e2e" tests="2" disabled="0" errors="0" failures="1" time="15.000" timestamp="2026-03-05T08:00:00">
    <testcase name="[It] Tenant quota refuses a pod beyond the limit" classname="Tenancy e2e" status="failed" time="6.000">
      <failure message='Expected&#10;    &lt;string&gt;: pods "third" is forbidden: exceeded quota: tenant-limits, requested: pods=1, used: pods=2, limited: pods=2&#10;to contain substring&#10;    &lt;string&gt;: exceeded quota: tenant-quota' type="failed">[FAILED] Expected
    &lt;string&gt;: pods "third" is forbidden: exceeded quota: tenant-limits, requested: pods=1, used: pods=2, limited: pods=2
to contain substring
    &lt;string&gt;: exceeded quota: tenant-quota
In [It] at: /src/test/e2e/quota_test.go:88 @ 03/05/26 08:00:05.1</failure>
      <system-err>&gt; Enter [It] refuses a pod beyond the limit - /src/test/e2e/quota_test.go:50 @ 03/05/26 08:00:00
STEP: creating namespace tenant-quota-8812 with a quota of 2 pods @ 03/05/26 08:00:00.1
STEP: creating two pods @ 03/05/26 08:00:02
STEP: creating a third pod, which must be refused @ 03/05/26 08:00:05
[FAILED] in [It] - /src/test/e2e/quota_test.go:88 @ 03/05/26 08:00:05.1
&lt; Exit [It] refuses a pod beyond the limit - /src/test/e2e/quota_test.go:50 @ 03/05/26 08:00:06 (6.000s)</system-err>
    </testcase>
    <testcase name="[It] Tenant quota is removed with the tenant" classname="Tenancy e2e" status="passed" time="9.000">
      <system-err>&gt; Enter [It] is removed with the tenant - /src/test/e2e/quota_test.go:46 @ 03/05/26 08:00:06
STEP: deleting the tenant @ 03/05/26 08:00:06.1
&lt; Exit [It] is removed with the tenant - /src/test/e2e/quota_test.go:46 @ 03/05/26 08:00:15 (9.000s)</system-err>
    </testcase>
  </testsuite>
</testsuites>
