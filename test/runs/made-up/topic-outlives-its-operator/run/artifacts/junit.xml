<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="test.example.ClusterIT" tests="2" failures="1" errors="0" time="340" timestamp="2025-06-28T01:16:20">
<testcase name="fixturesInstall" classname="test.example.ClusterIT" time="40.0"/>
<testcase name="tenantIsRemoved" classname="test.example.ClusterIT" time="300.0"><failure message="java.lang.AssertionError: namespace tenant-oak still exists after PT5M">java.lang.AssertionError: namespace tenant-oak still exists after PT5M
	at test.example.ClusterIT.tenantIsRemoved(ClusterIT.java:92)</failure></testcase>
</testsuite>
</testsuites>
