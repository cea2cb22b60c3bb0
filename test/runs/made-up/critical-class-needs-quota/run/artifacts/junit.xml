<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="e2e" tests="2" failures="1" errors="0" time="340" timestamp="2022-10-18T07:52:20">
<testcase name="[It] Fixtures are installed" classname="e2e" time="40.0"/>
<testcase name="[It] Driver runs on each node" classname="e2e" time="300.0"><failure message="daemon set lvm/lvm-node has 0 ready pods: context deadline exceeded">[FAILED] daemon set lvm/lvm-node has 0 ready pods: context deadline exceeded
In [It] at: /src/test/e2e/suite_test.go:118 @ 10/18/22 07:58:00.01</failure></testcase>
</testsuite>
</testsuites>
