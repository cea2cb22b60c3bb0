<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="Node E2E" tests="2" failures="2" timestamp="2026-03-10T10:20:00Z">
    <testcase name="LocalDNSFailingStart/Ubuntu2404" classname="e2e" time="198">
      <failure message="localdns.service is 'active' after 120s of failing starts">🔴 FAIL: script exited with code 1
localdns.service is 'active' after 120s of failing starts</failure>
    </testcase>
    <testcase name="LocalDNSHungStart/AzureLinuxV3" classname="e2e" time="612">
      <failure message="localdns.service: expected Result=start-limit-hit, got timeout">🔴 FAIL: script exited with code 1
localdns.service: expected Result=start-limit-hit, got timeout</failure>
    </testcase>
  </testsuite>
</testsuites>
