<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite name="soak" tests="1" failures="1" time="400" timestamp="2019-12-19T09:12:07">
<testcase classname="soak" name="test_stream_holds" time="400"><failure message="AssertionError: pod soak/soak-client restarted 1 time(s) during the run">AssertionError: pod soak/soak-client restarted 1 time(s) during the run</failure></testcase>
</testsuite></testsuites>
