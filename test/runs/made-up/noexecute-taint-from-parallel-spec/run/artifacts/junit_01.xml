<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="E2E Suite" tests="2" failures="1" errors="0" timestamp="2024-08-02T07:24:03" time="76">
<testcase name="[It] [network] Services keep a session on one backend" classname="E2E Suite" time="44"><failure message="[FAILED] Unexpected error:">[FAILED] Unexpected error:
    &lt;*errors.errorString | 0xc000214c30&gt;: 
    reading log: pods "echo-backend" not found
    {
        s: "reading log: pods \"echo-backend\" not found",
    }
occurred
In [It] at: /src/test/e2e/network_test.go:71 @ 08/02/24 07:24:47.741</failure><system-err>STEP: Creating namespace "services-2290" @ 08/02/24 07:24:04.150
STEP: creating the backend pod @ 08/02/24 07:24:07.261
STEP: sending 40 requests @ 08/02/24 07:24:15.557
STEP: reading the backend log @ 08/02/24 07:24:46.704
[FAILED] in [It] - /src/test/e2e/network_test.go:71 @ 08/02/24 07:24:47.741
STEP: Collecting events from namespace "services-2290".
STEP: Found 4 events.
Aug  2 07:24:47.741: INFO: At 2024-08-02 07:24:07 +0000 UTC - event for echo-backend: {default-scheduler } Scheduled: Successfully assigned services-2290/echo-backend to ovn-worker
Aug  2 07:24:47.741: INFO: At 2024-08-02 07:24:09 +0000 UTC - event for echo-backend: {kubelet ovn-worker} Started: Started container echo
Aug  2 07:24:47.741: INFO: At 2024-08-02 07:24:35 +0000 UTC - event for echo-backend: {taint-eviction-controller } TaintManagerEviction: Marking for deletion Pod services-2290/echo-backend
Aug  2 07:24:47.741: INFO: At 2024-08-02 07:24:35 +0000 UTC - event for echo-backend: {kubelet ovn-worker} Killing: Stopping container echo</system-err></testcase>
<testcase name="[It] [node] MTU check fences a node with a small MTU" classname="E2E Suite" time="32"><system-err>STEP: Creating namespace "mtu-817" @ 08/02/24 07:24:23.853
STEP: tainting the node @ 08/02/24 07:24:34.260
STEP: removing the taint @ 08/02/24 07:24:53.963</system-err></testcase>
</testsuite>
