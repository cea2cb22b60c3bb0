<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite name="upgrade" tests="1" failures="1" time="120" timestamp="2022-06-03T09:12:07">
<testcase classname="upgrade" name="test_nodes_return" time="120"><failure message="AssertionError: still waiting for ['kube-w2']">AssertionError: still waiting for ['kube-w2']</failure><system-out>NAME      STATUS                        ROLES           AGE   VERSION
kube-m1   Ready                         control-plane   48m   v1.24.1
kube-w1   Ready                         &lt;none&gt;          47m   v1.24.1
kube-w2   NotReady,SchedulingDisabled   &lt;none&gt;          47m   v1.23.7
</system-out></testcase>
</testsuite></testsuites>
