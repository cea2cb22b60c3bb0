<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="io.example.systemtest.StorageST" tests="2" failures="1" errors="0" timestamp="2022-03-21T14:25:14" time="882">
<testcase name="testCrdsInstalled" classname="io.example.systemtest.StorageST" time="40"></testcase>
<testcase name="testBrokersSpreadWithLocalVolumes" classname="io.example.systemtest.StorageST" time="842"><failure message="io.strimzi.test.WaitException: Timeout after 840000 ms waiting for Kafka: ledger will have desired state: Ready">io.strimzi.test.WaitException: Timeout after 840000 ms waiting for Kafka: ledger will have desired state: Ready
	at io.strimzi.test.TestUtils.waitFor(TestUtils.java:155)
	at io.example.systemtest.StorageST.testBrokersSpreadWithLocalVolumes(StorageST.java:214)</failure><system-err>2022-03-21 14:25:55 [main] INFO  [ResourceManager:162] Create/Update Kafka ledger in namespace namespace-4</system-err></testcase>
</testsuite>
