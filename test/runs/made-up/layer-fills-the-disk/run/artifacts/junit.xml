<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="test.example.ClusterIT" tests="2" failures="1" errors="0" time="340" timestamp="2023-10-22T17:58:20">
<testcase name="fixturesInstall" classname="test.example.ClusterIT" time="40.0"/>
<testcase name="workspaceOpens" classname="test.example.ClusterIT" time="300.0"><failure message="org.awaitility.core.ConditionTimeoutException: Condition with alias 'editor deployment ready' didn't complete within 5 minutes">org.awaitility.core.ConditionTimeoutException: Condition with alias 'editor deployment ready' didn't complete within 5 minutes
	at test.example.ClusterIT.workspaceOpens(ClusterIT.java:92)</failure></testcase>
</testsuite>
</testsuites>
