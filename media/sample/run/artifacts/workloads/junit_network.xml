<?xml version="1.0" encoding="utf-8"?>
<testsuites>
  <testsuite name="pytest" errors="0" failures="1" skipped="0" tests="4" time="747.200" timestamp="2026-03-10T09:52:00.000000+00:00">
    <testcase classname="tests.network.test_reconfigure" name="test_pods_reach_each_other" time="58.000" />
    <testcase classname="tests.network.test_reconfigure" name="test_widen_service_range" time="70.000" />
    <testcase classname="tests.network.test_reconfigure" name="test_extra_certificate_names" time="370.000" />
    <testcase classname="tests.network.test_reconfigure" name="test_toggle_metrics" time="246.200">
      <failure message="TimeoutError: the cluster was not ready in 240s">tests/network/test_reconfigure.py:26: in test_toggle_metrics
    wait_until_settled(cluster, timeout=SETTLE_TIMEOUT)
E   TimeoutError: the cluster was not ready in 240s</failure>
    </testcase>
  </testsuite>
</testsuites>
