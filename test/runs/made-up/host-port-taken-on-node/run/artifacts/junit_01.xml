<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="E2E Suite" tests="2" failures="1" errors="0" timestamp="2023-09-11T11:21:35" time="11">
<testcase name="[It] [sig-node] Pods should report a host address" classname="E2E Suite" time="8"><system-err>STEP: Creating a pod @ 09/11/23 11:21:35.113</system-err></testcase>
<testcase name="[It] [sig-network] HostPort lets two protocols share one port" classname="E2E Suite" time="3"><failure message="[FAILED] wait for pod listener-a timeout, err:Told to stop trying after 2.011s.">[FAILED] wait for pod listener-a timeout, err:Told to stop trying after 2.011s.
The phase of Pod listener-a is Failed which is unexpected.
In [It] at: /src/test/e2e/sig-network_test.go:111 @ 09/11/23 11:21:48.594</failure><system-err>STEP: Building a namespace api object, basename hostport @ 09/11/23 11:21:45.483
STEP: Trying to create a pod(listener-a) with hostport 54410 and hostIP 127.0.0.1 and expect scheduled @ 09/11/23 11:21:46.520
[FAILED] in [It] - /src/test/e2e/sig-network_test.go:111 @ 09/11/23 11:21:48.594
STEP: Collecting events from namespace "hostport-4471".
STEP: Found 1 events.
Sep 11 11:21:48.594: INFO: At 2023-09-11 11:21:46 +0000 UTC - event for listener-a: {kubelet kind-worker} NodePorts: Predicate NodePorts failed</system-err></testcase>
</testsuite>
